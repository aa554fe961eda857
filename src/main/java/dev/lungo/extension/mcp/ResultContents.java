package dev.lungo.extension.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.document.DocumentReader;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;

/** Collects the content blocks of a result, a resource or a prompt into text and images. */
final class ResultContents {
  private static final int MAX_IMAGES = 8;

  private final StringJoiner text = new StringJoiner("\n");
  private final List<byte[]> imageData = new ArrayList<>();

  /** A tool's result. Structured content repeats the text, so it counts only when there is none. */
  static ToolOutput ofCall(JsonNode result, Turn turn) throws InterruptedException {
    ResultContents contents = new ResultContents();
    result.path("content").forEach(contents::addBlock);
    if (contents.text().isBlank() && result.hasNonNull("structuredContent")) {
      contents.text.add(Json.write(result.path("structuredContent")));
    }
    return contents.output(
        result.path("isError").asBoolean() ? ToolOutput.Status.FAILED : ToolOutput.Status.OK, turn);
  }

  static ToolOutput ofResource(JsonNode result, Turn turn) throws InterruptedException {
    ResultContents contents = new ResultContents();
    result.path("contents").forEach(contents::addResource);
    return contents.output(ToolOutput.Status.OK, turn);
  }

  /** Joins a prompt's messages into one text, which is sent as the user's message. */
  static String ofPrompt(JsonNode result) {
    ResultContents contents = new ResultContents();
    for (JsonNode message : result.path("messages")) {
      if (message.path("role").asText().equals("assistant")) {
        contents.text.add("(You answered:)");
      }
      contents.addBlock(message.path("content"));
    }
    return contents.text() + (contents.imageData.isEmpty() ? "" : "\n[images left out]");
  }

  private String text() {
    return text.toString();
  }

  private ToolOutput output(ToolOutput.Status status, Turn turn) throws InterruptedException {
    List<Message.Image> images = new ArrayList<>();
    for (byte[] image : imageData) {
      try {
        ToolOutput fitted = DocumentReader.image(image, turn.cancellation());
        images.addAll(fitted.images());
        text.add("[" + fitted.text() + "]");
      } catch (ToolException | IOException unusable) {
        text.add("[image left out: " + ErrorMessages.describe(unusable) + "]");
      }
    }
    return new ToolOutput(status, text().isBlank() ? "(no output)" : text(), images, null);
  }

  private void addBlock(JsonNode block) {
    switch (block.path("type").asText()) {
      case "text" -> text.add(block.path("text").asText());
      case "image", "audio" ->
          addBinary(block.path("mimeType").asText(), block.path("data").asText());
      case "resource" -> {
        text.add("[resource " + block.at("/resource/uri").asText() + "]");
        addResource(block.path("resource"));
      }
      case "resource_link" -> text.add("[resource " + describe(block) + "]");
      default -> text.add("[a block of type " + block.path("type").asText() + " was left out]");
    }
  }

  private void addResource(JsonNode resource) {
    if (resource.hasNonNull("blob")) {
      addBinary(resource.path("mimeType").asText("binary data"), resource.path("blob").asText());
    } else {
      text.add(resource.path("text").asText());
    }
  }

  private void addBinary(String mediaType, String base64) {
    try {
      byte[] bytes = Base64.getMimeDecoder().decode(base64);
      if (mediaType.startsWith("image/") && imageData.size() < MAX_IMAGES) {
        imageData.add(bytes);
      } else if (mediaType.startsWith("text/") || mediaType.endsWith("json")) {
        text.add(new String(bytes, UTF_8));
      } else {
        text.add("[" + mediaType + ", " + bytes.length + " bytes, left out]");
      }
    } catch (IllegalArgumentException damaged) {
      text.add("[" + mediaType + " left out: " + ErrorMessages.describe(damaged) + "]");
    }
  }

  /** A line for a resource, a link or a template. */
  static String describe(JsonNode resource) {
    String about = resource.path("description").asText(resource.path("name").asText());
    return (resource.path("uri").asText(resource.path("uriTemplate").asText())
            + " "
            + PlainText.line(about, 160))
        .strip();
  }
}
