package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.Quirk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Stores between runs what errors have revealed about one model at one endpoint. The file is only a
 * cache: if it is lost or has expired, the next rejected request reveals the same again.
 */
public final class LearnedQuirks {
  private static final int VERSION = 1;
  private static final Duration MAX_AGE = Duration.ofDays(7);

  /** Each compaction can add the labels of many replies, so only the newest are stored. */
  private static final int MAX_REFUSED = 2000;

  private final Endpoint endpoint;
  private final Path file;
  private final ObjectNode known;

  public LearnedQuirks(Endpoint endpoint, Path folder) {
    this.endpoint = endpoint;
    this.file = folder.resolve(Integer.toHexString(endpoint.toString().hashCode()) + ".json");
    this.known = read();
  }

  /** The endpoint's configured dialect, plus what has been learned. */
  synchronized RequestDialect dialect() {
    List<Quirk> quirks = new ArrayList<>();
    List<String> refused = new ArrayList<>();
    for (JsonNode label : known.path("quirks")) {
      Quirk.labelled(label.asText()).ifPresent(quirks::add);
    }
    for (JsonNode label : known.path("refused")) {
      refused.add(label.asText());
    }
    RequestDialect dialect = RequestDialect.of(endpoint).with(quirks, refused);
    return endpoint.tuning().maxTokens() > 0
        ? dialect
        : dialect.with(new ReplyCap(known.path("cap").asInt(), known.path("ceiling").asInt()));
  }

  /** The size of the context window that an overflow error stated, or 0. */
  synchronized int window() {
    return Math.max(0, known.path("window").asInt());
  }

  synchronized void remember(RequestDialect dialect) {
    RequestDialect given = RequestDialect.of(endpoint);
    known.putArray("quirks");
    for (Quirk quirk : dialect.quirks()) {
      if (!given.has(quirk)) {
        known.withArrayProperty("quirks").add(quirk.label());
      }
    }
    int tooOld = Math.max(0, dialect.refused().size() - MAX_REFUSED);
    dialect.refused().stream().skip(tooOld).forEach(known.putArray("refused")::add);
    if (endpoint.tuning().maxTokens() == 0) {
      known.put("cap", dialect.cap().tokens()).put("ceiling", dialect.cap().ceiling());
    }
    write();
  }

  synchronized void rememberWindow(int tokens) {
    known.put("window", tokens);
    write();
  }

  public Path file() {
    return file;
  }

  private ObjectNode read() {
    try {
      long age = System.currentTimeMillis() - file.toFile().lastModified();
      ObjectNode saved = LenientJson.object(age < MAX_AGE.toMillis() ? Files.readString(file) : "");
      boolean ours = saved.path("endpoint").asText().equals(endpoint.toString());
      return ours && saved.path("version").asInt() == VERSION ? saved : Json.object();
    } catch (IOException unreadable) {
      return Json.object();
    }
  }

  private void write() {
    try {
      known.put("version", VERSION).put("endpoint", endpoint.toString());
      PrivateFiles.write(file, Json.writePretty(known) + "\n");
    } catch (IOException unwritable) {
      // This only costs the next run one rejected request.
    }
  }
}
