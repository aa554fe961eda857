package dev.lungo.provider.wire;

import dev.lungo.conversation.Turn;
import dev.lungo.conversation.Usage;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.http.HttpConnection;
import dev.lungo.provider.http.NetworkSettings;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

/**
 * What every request to one endpoint shares.
 *
 * @param session an id by which the provider can send this run's requests to one cache
 * @param streams whether the last reply came as a stream
 * @param waste is told what a reply cost that was then discarded
 */
public record EndpointSession(
    Endpoint endpoint,
    NetworkSettings network,
    HttpConnection http,
    ContextWindow window,
    String session,
    AtomicBoolean streams,
    BiConsumer<Usage, Turn> waste) {}
