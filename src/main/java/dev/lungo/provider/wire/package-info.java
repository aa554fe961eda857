/**
 * The wire formats: how a request is encoded and how a streamed reply is read.
 *
 * <p>{@link AdaptingModel} is the entry. It picks a {@link WireFormat}, whose {@link WireModel}
 * encodes the conversation and passes the stream's events to a {@link ReplyAssembler}. If the
 * server rejects the request, it tries another {@link RequestDialect}, and {@link LearnedQuirks}
 * stores the one that works. {@link ReplyCap} raises a low limit on the reply, and {@link
 * ReplyProgress} ends a stream that says nothing.
 */
@NullMarked
package dev.lungo.provider.wire;

import org.jspecify.annotations.NullMarked;
