package dev.lungo.agent;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Saves the instructions that are pinned to the transcript, so that a compaction still keeps them
 * after a resume or a rewind. Forks share the file, so a text is pinned again only if a message of
 * this conversation holds it.
 */
final class SavedPins implements Supervisor {
  private static final int VERSION = 1;

  private final Supplier<Path> folder;

  private record Saved(Set<String> texts) {}

  SavedPins(Supplier<Path> folder) {
    this.folder = folder;
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    saved(turn.transcript());
  }

  @Override
  public void afterTurn(Outcome outcome, Turn turn) {
    Set<String> texts = saved(turn.transcript());
    try {
      if (texts.addAll(turn.transcript().pinned().stream().map(turn::mask).toList())) {
        ObjectNode file = Json.object().put("version", VERSION);
        texts.forEach(file.putArray("pinned")::add);
        PrivateFiles.write(file(), Json.write(file));
      }
    } catch (IOException unwritable) {
      // The session's own file is beside it, and the user is told if that cannot be written.
    }
  }

  private Set<String> saved(Transcript transcript) {
    return transcript.state(Saved.class, () -> restore(transcript)).texts();
  }

  private Saved restore(Transcript transcript) {
    Set<String> texts = new LinkedHashSet<>();
    try {
      if (!transcript.messages().isEmpty()) {
        Json.parse(Files.readString(file()))
            .path("pinned")
            .forEach(text -> texts.add(text.asText()));
      }
    } catch (IOException missing) {
      // Nothing was pinned.
    }
    for (String text : texts) {
      if (transcript.messages().stream().anyMatch(message -> message.text().contains(text))) {
        transcript.pin(text);
      }
    }
    return new Saved(texts);
  }

  private Path file() {
    return folder.get().resolve("pinned.json");
  }
}
