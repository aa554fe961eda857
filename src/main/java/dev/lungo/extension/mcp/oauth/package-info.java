/** Logging in to a remote MCP server with OAuth, and keeping its tokens. */
@NullMarked
package dev.lungo.extension.mcp.oauth;

import org.jspecify.annotations.NullMarked;
