package dev.lungo.sandbox;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A system's means of enforcing a {@link View}. */
interface Jailer {

  /** The words that go before a program to confine it. */
  List<String> wrapper(View view, Guarded guarded, boolean network) throws IOException;

  /** Lets the host reach a port of a command without the network; null if it can already. */
  @Nullable Relay relay(int port) throws IOException;
}
