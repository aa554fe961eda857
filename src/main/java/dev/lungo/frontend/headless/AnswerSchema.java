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

/** Checks the model's final answer against a JSON Schema, and asks it to correct an invalid one. */
public final class AnswerSchema implements Supervisor {
  private static final int RETRIES = 3;

  private final JsonNode source;
  private final Schema schema;
  private @Nullable JsonNode answer;
  private int failures;

  /** Reads the schema from a file. References to other documents are not followed. */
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
    String errors = check(reply.text());
    if (errors.isEmpty()) {
      return false;
    } else if (++failures > RETRIES) {
      turn.cancellation()
          .cancel(new Outcome.Failed("The answer does not fit --json-schema: " + errors));
      return false;
    }
    turn.add(
        Message.User.note(
            "That does not fit the schema: " + errors + "\nReply with the JSON alone."));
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
      String errors =
          schema.validate(value).stream()
              .limit(10)
              .map(Object::toString)
              .collect(Collectors.joining("; "));
      answer = errors.isEmpty() ? value : null;
      return errors;
    } catch (IOException malformed) {
      return "it is not JSON (" + Json.describe(malformed) + ")";
    }
  }
}
