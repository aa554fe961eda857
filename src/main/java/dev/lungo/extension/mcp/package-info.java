/**
 * The Model Context Protocol client. A {@link dev.lungo.mcp.Server} connects in the background and
 * puts its tools in the toolbox. Messages are read as plain trees, so that one odd tool or block
 * costs only itself. The SDK is loaded when the first server starts.
 */
@NullMarked
package dev.lungo.extension.mcp;

import org.jspecify.annotations.NullMarked;
