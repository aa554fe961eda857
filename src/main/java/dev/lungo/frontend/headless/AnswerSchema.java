package dev.lungo.frontend.headless;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds the model to a JSON Schema for its answer, and hands back what does not fit. */
public final class AnswerSchema implements Supervisor {
  private static final int RETRIES = 3;

  private final JsonNode source;
  private final Schema schema;
  private @Nullable JsonNode answer;
  private int misses;

  /** References to other documents are not followed. */
  public AnswerSchema(Path file) {
    try {
      String text =
          TextFile.read(file)
              .orElseThrow(() -> new UsageException("There is no schema file " + file + "."));
      source = Json.parseLeniently(text);
      if (!source.isObject()) {
        throw new UsageException(file + " must hold a JSON Schema: one object, in { }.");
      }
      schema =
          SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(source);
      schema.initializeValidators();
    } catch (IOException malformed) {
      throw new UsageException(
          file + " is not valid JSON: " + Json.describe(malformed) + ".", malformed);
    } catch (SchemaException wrong) {
      throw new UsageException(
          file + " is not a usable schema: " + ErrorMessages.describe(wrong), wrong);
    }
  }

  /** What to add to the task. */
  String instruction() {
    return "Your final reply must be JSON alone, valid under this schema:\n" + Json.write(source);
  }

  /** The last answer, if it was valid. */
  Optional<JsonNode> answer() {
    return Optional.ofNullable(answer);
  }

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) {
    if (!reply.calls().isEmpty()) {
      return false;
    }
    String faults = check(reply.text());
    if (faults.isEmpty()) {
      return false;
    } else if (++misses > RETRIES) {
      turn.cancellation()
          .cancel(new Outcome.Failed("The answer does not fit --json-schema: " + faults));
      return false;
    }
    turn.add(
        Message.User.note(
            "That does not fit the schema: " + faults + "\nReply with the JSON alone."));
    return true;
  }

  private String check(String reply) {
    answer = null;
    String text = reply.strip();
    int opening = text.indexOf('\n', text.indexOf("```"));
    if (text.endsWith("```") && opening >= 0) {
      text = text.substring(opening, text.length() - 3);
    }
    try {
      JsonNode value = Json.parseLeniently(text);
      if (value.isMissingNode()) {
        return "it is empty";
      }
      String faults =
          schema.validate(value).stream()
              .limit(10)
              .map(Object::toString)
              .collect(Collectors.joining("; "));
      answer = faults.isEmpty() ? value : null;
      return faults;
    } catch (IOException malformed) {
      return "it is not JSON (" + Json.describe(malformed) + ")";
    }
  }
}
