package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A prompt that a server offers, for the user to run as a command. */
record McpPrompt(
    String server, JsonNode listed, ReconnectingClient client, Supplier<Path> outputs) {
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|\\S+");

  String name() {
    return McpNames.of(server, listed.path("name").asText());
  }

  String description() {
    return PlainText.line(listed.path("description").asText("A prompt of " + server + "."), 100);
  }

  /** Its arguments, such as {@code CITY [STATE]}. */
  String hint() {
    StringJoiner hint = new StringJoiner(" ");
    for (JsonNode argument : listed.path("arguments")) {
      String name = argument.path("name").asText().toUpperCase(Locale.ROOT);
      hint.add(argument.path("required").asBoolean() ? name : "[" + name + "]");
    }
    return PlainText.line(hint.toString(), 100);
  }

  /** Fetches the text. Words fill the arguments in order, and the last takes all that remain. */
  String fill(String words) throws IOException, InterruptedException {
    ObjectNode params = Json.object().put("name", listed.path("name").asText());
    ObjectNode values = params.putObject("arguments");
    Matcher word = WORD.matcher(words);
    int left = listed.path("arguments").size();
    for (JsonNode argument : listed.path("arguments")) {
      boolean last = --left == 0;
      if (word.find()) {
        String quoted = word.group(1) == null ? word.group(2) : word.group(1);
        values.put(
            argument.path("name").asText(),
            last && word.end() < words.length()
                ? words.substring(word.start())
                : Objects.requireNonNullElse(quoted, word.group()));
      } else if (argument.path("required").asBoolean()) {
        throw new UsageException("Use /" + name() + " " + hint());
      }
    }
    try {
      String text = new ResultContents(outputs).ofPrompt(client.request("prompts/get", params));
      return listed.path("arguments").isEmpty() ? (text + "\n\n" + words).strip() : text;
    } catch (IOException failure) {
      throw new IOException(
          "MCP server " + server + ": " + ErrorMessages.describe(failure), failure);
    }
  }
}
