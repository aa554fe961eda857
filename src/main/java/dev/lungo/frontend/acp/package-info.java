/**
 * The front end for editors, over the Agent Client Protocol. Start at {@link
 * dev.lungo.frontend.acp.AcpServer}.
 */
@NullMarked
package dev.lungo.frontend.acp;

import org.jspecify.annotations.NullMarked;
