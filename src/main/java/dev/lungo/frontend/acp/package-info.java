/**
 * The front end for editors: the Agent Client Protocol over two streams. {@link
 * dev.lungo.acp.AcpServer} answers the editor's requests, and each of its threads is a {@code
 * Session} with an agent of its own.
 */
@NullMarked
package dev.lungo.frontend.acp;

import org.jspecify.annotations.NullMarked;
