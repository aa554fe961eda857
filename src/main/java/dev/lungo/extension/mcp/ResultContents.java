package dev.lungo.extension.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.document.DocumentReader;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;

/**
 * Collects the content blocks of a result, a resource or a prompt into text and images. Nothing is
 * dropped: what a message cannot hold, such as audio or a PDF, is saved in a file that the text
 * names.
 */
final class ResultContents {
  private static final int MAX_IMAGES = 8;

  private final Supplier<Path> folder;
  private final List<String> lines = new ArrayList<>();
  private final List<Binary> pictures = new ArrayList<>();

  private record Binary(String mediaType, byte[] bytes) {}

  ResultContents(Supplier<Path> folder) {
    this.folder = folder;
  }

  /** A tool's result. Its structured content is left out only if the text already has all of it. */
  ToolOutput ofCall(JsonNode result, Turn turn) throws InterruptedException {
    result.path("content").forEach(this::addBlock);
    JsonNode structured =
        result.path(result.has("toolResult") ? "toolResult" : "structuredContent");
    if (!structured.isMissingNode() && !structured.isNull() && !isInText(structured)) {
      lines.add(Json.write(structured));
    }
    return output(
        result.path("isError").asBoolean() ? ToolOutput.Status.FAILED : ToolOutput.Status.OK, turn);
  }

  ToolOutput ofResource(JsonNode result, Turn turn) throws InterruptedException {
    JsonNode contents = result.path("contents");
    contents.forEach(resource -> addResource(resource, contents.size() > 1));
    return output(ToolOutput.Status.OK, turn);
  }

  /** Joins a prompt's messages into one text, which is sent as the user's message. */
  String ofPrompt(JsonNode result) {
    for (JsonNode message : result.path("messages")) {
      if (message.path("role").asText().equals("assistant")) {
        lines.add("(You answered:)");
      }
      addBlock(message.path("content"));
    }
    pictures.forEach(this::save);
    return String.join("\n", lines);
  }

  /** Server libraries wrap a value that is no object, and write a list as one block an item. */
  private boolean isInText(JsonNode structured) {
    JsonNode value =
        structured.size() == 1 && (structured.has("result") || structured.has("content"))
            ? structured.elements().next()
            : structured;
    Set<JsonNode> written = new HashSet<>();
    for (String line : lines) {
      written.add(LenientJson.value(line));
      written.add(Json.object().textNode(line));
    }
    return written.contains(structured)
        || written.contains(value)
        || (value.isArray() && !value.isEmpty() && value.valueStream().allMatch(written::contains));
  }

  private ToolOutput output(ToolOutput.Status status, Turn turn) throws InterruptedException {
    List<Message.Image> images = new ArrayList<>();
    for (Binary picture : pictures) {
      try {
        ToolOutput fitted = DocumentReader.image(picture.bytes(), turn.cancellation());
        images.addAll(fitted.images());
        lines.add("[" + fitted.text() + "]");
      } catch (ToolException | IOException unusable) {
        lines.add("[image left out: " + ErrorMessages.describe(unusable) + "]");
        save(picture);
      }
    }
    String text = String.join("\n", lines);
    return new ToolOutput(status, text.isBlank() ? "(no output)" : text, images, null);
  }

  private void addBlock(JsonNode block) {
    switch (block.path("type").asText()) {
      case "text" -> lines.add(block.path("text").asText());
      case "image", "audio" ->
          addBinary(block.path("mimeType").asText(), block.path("data").asText());
      case "resource" -> addResource(block.path("resource"), true);
      case "resource_link" -> lines.add("[resource " + describe(block, 4000) + "]");
      default -> lines.add(Json.write(block));
    }
  }

  private void addResource(JsonNode resource, boolean named) {
    if (named) {
      lines.add("[resource " + resource.path("uri").asText() + "]");
    }
    if (resource.hasNonNull("text")) {
      lines.add(resource.path("text").asText());
    }
    if (resource.hasNonNull("blob")) {
      addBinary(resource.path("mimeType").asText("binary data"), resource.path("blob").asText());
    }
  }

  private void addBinary(String mediaType, String base64) {
    try {
      Binary binary = new Binary(mediaType, Base64.getMimeDecoder().decode(base64));
      String text = new String(binary.bytes(), UTF_8);
      boolean readable = text.indexOf(0) < 0 && text.indexOf(0xFFFD) < 0;
      if (mediaType.startsWith("text/")
          || (readable && !mediaType.matches("(audio|video)/.*|.*/pdf"))) {
        lines.add(text);
      } else if (mediaType.startsWith("image/") && pictures.size() < MAX_IMAGES) {
        pictures.add(binary);
      } else {
        save(binary);
      }
    } catch (IllegalArgumentException damaged) {
      lines.add("[" + mediaType + " left out: " + ErrorMessages.describe(damaged) + "]");
    }
  }

  private void save(Binary binary) {
    String what = binary.mediaType() + ", " + binary.bytes().length + " bytes, ";
    String subtype = binary.mediaType().replaceFirst(".*/", "");
    try {
      String name = Ids.next() + (subtype.matches("[a-z0-9]{1,8}") ? "." + subtype : "");
      Path file = Files.write(PrivateFiles.folder(folder.get()).resolve(name), binary.bytes());
      lines.add("[" + what + "saved as " + file + "]");
    } catch (IOException unwritable) {
      lines.add("[" + what + "could not be saved: " + ErrorMessages.describe(unwritable) + "]");
    }
  }

  /** A line for a resource, a link or a template, with at most {@code max} characters about it. */
  static String describe(JsonNode resource, int max) {
    StringJoiner about = new StringJoiner("; ");
    for (String field : List.of("name", "title", "description", "mimeType", "size")) {
      if (resource.hasNonNull(field)) {
        about.add(resource.path(field).asText() + (field.equals("size") ? " bytes" : ""));
      }
    }
    return (resource.path("uri").asText(resource.path("uriTemplate").asText())
            + " "
            + PlainText.line(about.toString().replace('\n', ' '), max))
        .strip();
  }
}
