package dev.lungo.provider.wire;

import dev.lungo.conversation.Turn;
import dev.lungo.conversation.Usage;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.http.HttpConnection;
import dev.lungo.provider.http.NetworkSettings;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

/**
 * The state that all requests to one endpoint share.
 *
 * @param lastReplyStreamed whether the last reply came as a stream
 * @param onDiscarded receives the usage of a reply that was paid for but discarded
 */
public record EndpointSession(
    Endpoint endpoint,
    NetworkSettings network,
    HttpConnection http,
    ContextWindow window,
    OllamaSampling sampling,
    AtomicBoolean lastReplyStreamed,
    BiConsumer<Usage, Turn> onDiscarded) {}
