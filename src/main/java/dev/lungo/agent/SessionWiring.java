package dev.lungo.agent;

import dev.lungo.conversation.Ids;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The saved conversation. */
final class SessionWiring {
  private final String id = Ids.next();
  private final Parts parts;

  /** A turn of the user's that can be gone back to. */
  record Past(String turnId, String prompt, Instant at) {}

  SessionWiring(Parts parts, ProviderWiring provider) {
    this.parts = parts;
  }

  /** The current session's id; {@code /clear} and {@code /resume} change it. */
  String id() {
    return id;
  }

  /** The current session's file. */
  Path file() {
    return parts.settings.directories().data().resolve(id + ".jsonl");
  }

  Optional<String> describeLast() {
    return Optional.empty();
  }

  /** The user's turns on the current branch, the oldest first, compacted ones included. */
  List<Past> turns() throws IOException {
    return List.of();
  }

  /** Makes the conversation what it was just before that turn. */
  void rewindTo(String turnId) throws IOException {}
}
