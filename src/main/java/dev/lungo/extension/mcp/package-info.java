/**
 * The Model Context Protocol client; start at {@link dev.lungo.extension.mcp.Mcp}. Messages are
 * read as plain JSON trees, so that one malformed tool or block does not spoil the others.
 */
@NullMarked
package dev.lungo.extension.mcp;

import org.jspecify.annotations.NullMarked;
