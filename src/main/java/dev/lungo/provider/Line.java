package dev.lungo.provider;

import dev.lungo.conversation.Turn;
import dev.lungo.conversation.Usage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

/**
 * What every request to one endpoint shares.
 *
 * @param session an id by which the provider can send this run's requests to one cache
 * @param streams whether the last reply came as a stream
 * @param waste is told what a reply cost that was then discarded
 */
record Line(
    Endpoint endpoint,
    Network network,
    Http http,
    Window window,
    String session,
    AtomicBoolean streams,
    BiConsumer<Usage, Turn> waste) {}
