package dev.lungo.history.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.Usage;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One open session: the sink that writes a transcript to its file. The file is created with the
 * first message. If a write fails, the user is told once and work continues unsaved until {@link
 * #retrySave} succeeds.
 */
public final class OpenSession implements Transcript.Sink, AutoCloseable {
  private final SessionStore store;
  private final Host host;
  private final String id;
  private final Path file;
  private String family;
  private String title = "";
  private @Nullable SessionAppender appender;
  private State state = State.EMPTY;
  private String lastId = "";
  private String modelBefore = "";
  private long lastMessageAt;
  private Usage spentBefore = Usage.NONE;

  /** The usage in the records that could not be written. The next snapshot carries it. */
  private Usage spentUnsaved = Usage.NONE;

  /** What a session needs from its agent. */
  public record Host(
      Transcript transcript,
      Supplier<String> model,
      UnaryOperator<String> mask,
      Consumer<String> notices) {}

  private enum State {
    EMPTY,
    SAVED,
    /** A write failed, so the file lacks some records. */
    UNSAVED,
    CLOSED
  }

  private OpenSession(SessionStore store, Host host, String id, Path file) {
    this.store = store;
    this.host = host;
    this.id = id;
    this.file = file;
    this.family = id;
  }

  /** Makes the host's transcript a new, empty session. */
  public static OpenSession begin(SessionStore store, Host host) {
    String id = Ids.next();
    OpenSession session = new OpenSession(store, host, id, store.file(id));
    host.transcript().restore(List.of(), session);
    return session;
  }

  /** Makes the host's transcript a saved session. If that fails, the transcript is as it was. */
  static OpenSession resume(SessionStore store, Host host, SavedSession saved) throws IOException {
    OpenSession session = new OpenSession(store, host, saved.id(), saved.file());
    session.family = saved.family();
    session.state = State.SAVED;
    try {
      session.appender =
          SessionAppender.open(saved.file())
              .orElseThrow(() -> SessionStore.inUse(saved, ", or work on a copy with --fork"));
      session.appender.seekEnd();
    } catch (IOException unwritable) {
      session.markUnsaved(unwritable);
    }
    return session.load(saved.file());
  }

  /** As {@link #resume}, in a new session that begins with a copy of the saved one's records. */
  static OpenSession fork(SessionStore store, Host host, SavedSession saved) throws IOException {
    String id = Ids.next();
    OpenSession session = new OpenSession(store, host, id, store.file(id));
    session.family = saved.family();
    session.title = PlainText.line(saved.title(), SavedSession.TITLE_WIDTH - 7) + " (fork)";
    session.load(saved.file());
    session.spentBefore = Usage.NONE;
    try (RecordReader records = new RecordReader(saved.file())) {
      SessionAppender copy = session.open();
      // The original may be growing in another process: copy what was loaded, and no more.
      for (JsonNode record = records.next(); record != null; record = records.next()) {
        if (!MessageCodec.type(record).equals("session")) {
          copy.append(record);
        }
        if (record.path("id").asText().equals(session.lastId)) {
          break;
        }
      }
      session.state = State.SAVED;
      session.recorded("fork", Map.of("from", saved.id(), "into", id));
    } catch (IOException unwritable) {
      session.markUnsaved(unwritable);
    }
    return session;
  }

  String id() {
    return id;
  }

  Path file() {
    return file;
  }

  /** The folder for tool output that compaction takes out of the conversation. */
  Path outputs() {
    return store.outputs(family);
  }

  /** What the session had spent when it was opened. */
  Usage spentBefore() {
    return spentBefore;
  }

  /** What to tell the user if the session was opened with another model than it last had. */
  Optional<String> changeOfModel() {
    String now = host.model().get();
    return modelBefore.isEmpty() || modelBefore.equals(now)
        ? Optional.empty()
        : Optional.of(
            "This session last asked %s, and now asks %s. /model switches."
                .formatted(PlainText.line(modelBefore, 100), now));
  }

  /** Empty until the first message has been written, and while the file lacks some. */
  synchronized Optional<SavedSession> saved() throws IOException {
    return state == State.SAVED && Files.exists(file)
        ? Optional.of(SavedSession.read(file))
        : Optional.empty();
  }

  synchronized void setTitle(String text) throws IOException {
    title = PlainText.line(text, SavedSession.TITLE_WIDTH);
    if (Files.exists(file)) {
      PrivateFiles.write(SavedSession.beside(file, SavedSession.TITLE), title);
    }
  }

  /** The turns that have not been taken back, the oldest first, compacted ones included. */
  List<Sessions.PastTurn> turns() throws IOException {
    Set<String> seen = new HashSet<>();
    return !Files.exists(file)
        ? List.of()
        : ActiveRecords.of(
            file,
            record ->
                MessageCodec.type(record).equals("user")
                        && record.has("turn")
                        && seen.add(record.path("turn").asText())
                    ? Optional.of(
                        new Sessions.PastTurn(
                            record.path("turn").asText(), record.path("text").asText()))
                    : Optional.empty());
  }

  /** Makes the conversation what it was just before that turn. The file keeps the rest. */
  void rewindTo(String turnId) throws IOException {
    if (turns().stream().noneMatch(turn -> turn.id().equals(turnId))) {
      throw new UsageException("That turn is not part of this conversation.");
    }
    try (RecordReader records = new RecordReader(file)) {
      RestoredConversation before =
          RestoredConversation.of(records, record -> record.path("turn").asText().equals(turnId));
      host.transcript().restore(before.messages(), this);
      synchronized (this) {
        lastId = before.lastId();
        write(snapshot("rewind", before.messages()).put("before", turnId));
      }
    }
  }

  @Override
  public synchronized void added(Turn turn, Message message) {
    long now = System.currentTimeMillis();
    ObjectNode record = MessageCodec.encode(message).put("turn", turn.id());
    if (message instanceof Message.Assistant) {
      record.put("model", host.model().get());
    }
    write(message instanceof Message.User ? record : record.put("ms", now - lastMessageAt));
    lastMessageAt = now;
  }

  @Override
  public synchronized void compacted(Turn turn, List<Message> messages) {
    write(snapshot("compaction", messages).put("turn", turn.id()));
  }

  @Override
  public void recorded(String kind, Map<String, ?> fields) {
    // The end of a turn has no free text, and must not wait for the search for secret files.
    ObjectNode record =
        (ObjectNode) MessageCodec.encodeValue(kind.equals("turn") ? fields : masked(fields));
    synchronized (this) {
      if (state != State.EMPTY) {
        write(record.put("type", kind));
      }
    }
  }

  /**
   * Hides the secrets in an audit record's texts. Its messages were masked when they were added.
   */
  private @Nullable Object masked(@Nullable Object value) {
    if (value instanceof Map<?, ?> fields) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      fields.forEach((name, field) -> copy.put(name, masked(field)));
      return copy;
    } else if (value instanceof List<?> items) {
      return items.stream().map(this::masked).toList();
    }
    return value instanceof String text ? host.mask().apply(text) : value;
  }

  /** After a failed write, tries to save the conversation as it now stands. */
  void retrySave() {
    List<Message> messages = host.transcript().messages();
    synchronized (this) {
      if (state == State.UNSAVED) {
        try {
          SessionAppender out = open();
          out.seekEnd();
          append(
              out,
              snapshot("snapshot", messages).set("usage", MessageCodec.encodeValue(spentUnsaved)));
          spentUnsaved = Usage.NONE;
          state = State.SAVED;
          host.notices().accept("The session is being saved again.");
        } catch (IOException stillFailing) {
          // The user has been told.
        }
      }
    }
  }

  @Override
  public synchronized void close() {
    try (SessionAppender unused = appender) {
      state = State.CLOSED;
    } catch (IOException failure) {
      host.notices().accept("Cannot close " + file + ": " + ErrorMessages.describe(failure));
    }
  }

  private OpenSession load(Path source) throws IOException {
    try (RecordReader records = new RecordReader(source)) {
      RestoredConversation history = RestoredConversation.of(records, record -> false);
      if (history.damaged() > 0) {
        host.notices()
            .accept(
                "%s has damaged records in %s. Every whole record was loaded."
                    .formatted(source, Quantities.count(history.damaged(), "place")));
      }
      lastId = history.lastId();
      spentBefore = history.usage();
      modelBefore = history.model();
      host.transcript().restore(history.messages(), this);
      return this;
    } catch (IOException | UsageException failure) {
      close();
      throw failure;
    }
  }

  private void write(ObjectNode body) {
    if (state == State.EMPTY || state == State.SAVED) {
      try {
        append(open(), body);
        state = State.SAVED;
      } catch (IOException failure) {
        markUnsaved(failure);
      }
    }
    if (state == State.UNSAVED) {
      spentUnsaved = spentUnsaved.plus(MessageCodec.usage(MessageCodec.unwrap(body)));
    }
  }

  private void append(SessionAppender out, ObjectNode body) throws IOException {
    String next = Ids.next();
    ObjectNode record = Json.object().put("type", MessageCodec.type(body)).put("id", next);
    record.put("parent", lastId.isEmpty() ? id : lastId).put("at", System.currentTimeMillis());
    body.properties().forEach(field -> record.putIfAbsent(field.getKey(), field.getValue()));
    out.append(record);
    lastId = next;
  }

  private SessionAppender open() throws IOException {
    if (appender == null) {
      if (!Files.exists(file)) {
        ObjectNode header =
            Json.object().put("type", "session").put("version", MessageCodec.VERSION);
        header.put("id", id).put("at", System.currentTimeMillis()).put("family", family);
        header.put("workspace", store.workspace().toString());
        PrivateFiles.write(file, Json.write(header) + "\n");
        if (!title.isEmpty()) {
          setTitle(title);
        }
      }
      appender =
          SessionAppender.open(file).orElseThrow(() -> new IOException("another lungo has it"));
      appender.seekEnd();
    }
    return appender;
  }

  private void markUnsaved(IOException failure) {
    state = State.UNSAVED;
    host.notices()
        .accept(
            "This session is not being saved ("
                + ErrorMessages.describe(failure)
                + "). Make room or allow writing in "
                + file.getParent()
                + ", or set LUNGO_HOME; lungo tries again after each turn.");
  }

  private static ObjectNode snapshot(String type, List<Message> messages) {
    return Json.object().put("type", type).set("messages", MessageCodec.encodeValue(messages));
  }
}
