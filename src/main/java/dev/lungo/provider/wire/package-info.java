/** The wire formats: how a request is written and a streamed reply is read. */
@NullMarked
package dev.lungo.provider.wire;

import org.jspecify.annotations.NullMarked;
