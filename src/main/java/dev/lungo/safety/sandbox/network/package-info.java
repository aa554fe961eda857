/** The proxy through which sandboxed commands reach the network. See {@link SandboxNetwork}. */
@NullMarked
package dev.lungo.safety.sandbox.network;

import org.jspecify.annotations.NullMarked;
