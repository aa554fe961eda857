package dev.lungo.frontend.acp;

import com.agentclientprotocol.sdk.spec.AcpSchema.BlobResourceContents;
import com.agentclientprotocol.sdk.spec.AcpSchema.ContentBlock;
import com.agentclientprotocol.sdk.spec.AcpSchema.ImageContent;
import com.agentclientprotocol.sdk.spec.AcpSchema.Resource;
import com.agentclientprotocol.sdk.spec.AcpSchema.ResourceLink;
import com.agentclientprotocol.sdk.spec.AcpSchema.TextContent;
import com.agentclientprotocol.sdk.spec.AcpSchema.TextResourceContents;
import dev.lungo.agent.Controls;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.document.DocumentReader;
import dev.lungo.platform.text.ErrorMessages;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the user sent from the editor: text, and the files and images that it mentions. */
final class PromptInput {
  private final StringBuilder words = new StringBuilder();

  /** The words without the mentions that the editor has resolved. */
  private final StringBuilder typed = new StringBuilder();

  private final StringBuilder attached = new StringBuilder();
  private final List<byte[]> imageData = new ArrayList<>();
  private final List<String> files = new ArrayList<>();
  private final List<String> mentioned = new ArrayList<>();

  private PromptInput() {}

  static PromptInput of(@Nullable List<ContentBlock> blocks) {
    PromptInput input = new PromptInput();
    if (blocks != null) {
      blocks.forEach(input::add);
    }
    if (input.words().isEmpty() && input.imageData.isEmpty()) {
      throw AcpConnection.invalid("The prompt is empty.");
    }
    return input;
  }

  String words() {
    return words.toString().strip();
  }

  /** The files that were only linked, which lungo reads itself. */
  List<String> files() {
    return files;
  }

  /** Lets the tools read, with no question, the files that the user has picked or named. */
  void allowReading(Controls controls) {
    controls.mentionedFiles(typed.toString());
    controls.allowReading(mentioned);
  }

  /**
   * Builds the message from {@code text}, the user's own or a command's, and all embedded content.
   */
  Message.User message(String text, Cancellation cancellation)
      throws IOException, InterruptedException {
    List<Message.Image> images = new ArrayList<>();
    for (byte[] image : imageData) {
      try {
        images.addAll(DocumentReader.image(image, cancellation).images());
      } catch (ToolException unusable) {
        throw AcpConnection.invalid(ErrorMessages.describe(unusable));
      }
    }
    return new Message.User(text + attached, images, true);
  }

  private void add(ContentBlock block) {
    if (block instanceof TextContent text) {
      String piece = Objects.requireNonNullElse(text.text(), "");
      words.append(piece);
      typed.append(piece);
    } else if (block instanceof ImageContent image) {
      addImage(image.data());
    } else if (block instanceof ResourceLink link) {
      mention(link.uri()).ifPresent(files::add);
    } else if (block instanceof Resource embedded
        && embedded.resource() instanceof TextResourceContents file) {
      mention(file.uri());
      attached.append("\n\nAttached ").append(name(file.uri())).append(":\n").append(file.text());
    } else if (block instanceof Resource embedded
        && embedded.resource() instanceof BlobResourceContents blob) {
      Optional<String> file = mention(blob.uri());
      if (String.valueOf(blob.mimeType()).startsWith("image/")) {
        addImage(blob.blob());
      } else {
        file.ifPresent(files::add);
      }
    } else {
      throw AcpConnection.invalid("lungo takes text, images and files, but no sound.");
    }
  }

  private void addImage(@Nullable String base64) {
    imageData.add(Base64.getMimeDecoder().decode(Objects.requireNonNullElse(base64, "")));
  }

  /** Adds a mention of a resource to the text, and returns its path if it is a local file. */
  private Optional<String> mention(@Nullable String uri) {
    String name = name(uri);
    boolean apart = words.isEmpty() || Character.isWhitespace(words.charAt(words.length() - 1));
    words.append(apart ? "@" : " @").append(name);
    typed.append(' ');
    Optional<String> file =
        Optional.of(name).filter(path -> new File(path).isAbsolute() && new File(path).isFile());
    file.ifPresent(mentioned::add);
    return file;
  }

  /** A file's path, with the lines that were selected; any other address as it is. */
  private static String name(@Nullable String uri) {
    String address = String.valueOf(uri);
    if (!address.startsWith("file:")) {
      return address;
    }
    String[] parts = address.split("#", 2);
    try {
      String path = new File(URI.create(parts[0]).getPath()).getPath();
      return parts.length == 1 ? path : path + "#" + parts[1];
    } catch (IllegalArgumentException unescaped) {
      return address.replaceFirst("^file:(//)?", "");
    }
  }
}
