package dev.lungo.builtin.storage;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.Quantities;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.FetchedContent;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;

/** The {@code storage} tool. The AWS SDK is loaded at its first call. */
final class StorageTool implements AutoCloseable {
  private static final String NAME = "storage";

  private static final int MAX_READ_MEGABYTES = TextFile.MAX_BYTES >> 20;
  private static final int MAX_DOWNLOAD_MEGABYTES = 64;
  private static final long MAX_UPLOAD_BYTES = 5L << 30;

  private final StorageAccount account;
  private final Supplier<OkHttpClient> httpClient;
  private final Workspace workspace;
  private final FetchedContent content;
  private final UnaryOperator<String> mask;
  private @Nullable S3Client s3;

  enum Verb {
    LIST,
    READ,
    DOWNLOAD,
    UPLOAD
  }

  record Args(
      Verb action,
      @Doc("For list, a prefix. For upload, default: the file's name.") @Nullable String key,
      @Doc("Local file, for upload and download.") @Nullable String path,
      @Nullable String bucket,
      @Doc("List from after this key.") @Nullable String after) {}

  /** {@code httpClient} supplies the proxies and certificates; {@code mask} hides secrets. */
  StorageTool(
      StorageAccount account,
      Supplier<OkHttpClient> httpClient,
      Workspace workspace,
      FetchedContent content,
      UnaryOperator<String> mask) {
    this.account = account;
    this.httpClient = httpClient;
    this.workspace = workspace;
    this.content = content;
    this.mask = mask;
  }

  Tool tool() {
    return Tool.of(
        NAME,
        "Objects in the S3 bucket "
            + String.join(" or ", account.buckets())
            + ". read shows text, an image, or a PDF's page count and text.",
        Args.class,
        this::plan);
  }

  @Override
  public synchronized void close() {
    if (s3 != null) {
      s3.close();
    }
  }

  private Action plan(Args args, Turn turn) throws ToolException, IOException {
    String name = Objects.requireNonNullElse(args.bucket(), account.buckets().get(0));
    if (!account.buckets().contains(name)) {
      throw new ToolException("Use the bucket " + String.join(" or ", account.buckets()) + ".");
    }
    String key = Objects.requireNonNullElse(args.key(), "").replaceFirst("^/+", "");
    if (args.action() == Verb.UPLOAD && (key.isEmpty() || key.endsWith("/"))) {
      key += workspace.resolve(required(args.path(), "path")).getFileName();
    }
    if (args.action() != Verb.LIST) {
      required(key, "key");
    }
    if (!Collections.disjoint(List.of(key.split("/", -1)), List.of(".", ".."))) {
      throw new ToolException("A key may not have . or .. as a part.");
    }
    Target target = new Target(new S3Bucket(client(), name, turn.cancellation()), name, key);
    try {
      return switch (args.action()) {
        case LIST -> list(target, args.after());
        case READ -> read(target);
        case DOWNLOAD ->
            download(target, Objects.requireNonNullElse(args.path(), target.fileName()));
        case UPLOAD -> upload(target, workspace.resolve(required(args.path(), "path")));
      };
    } catch (InterruptedException cancelled) {
      throw new ToolException("Not run: the turn was interrupted.", cancelled);
    }
  }

  private record Target(S3Bucket bucket, String bucketName, String key) {
    String name() {
      return bucketName + "/" + key;
    }

    String fileName() {
      return key.substring(key.lastIndexOf('/') + 1);
    }

    Effect reading(String verb) {
      boolean secret = !verb.equals("list") && SecretFiles.kind(fileName()).isPresent();
      return new Effect.External(
          verb + ":" + name(), verb + " " + name(), true, secret ? key + " may hold secrets" : "");
    }
  }

  private static Action list(Target target, @Nullable String after) {
    return new Action(
        target.reading("list"), call -> ToolOutput.ok(target.bucket.list(target.key, after)));
  }

  private Action read(Target target) {
    return new Action(
        target.reading("read"),
        call ->
            content.show(
                target.bucket.get(target.key, MAX_READ_MEGABYTES), call.turn().cancellation()));
  }

  /** The bytes are fetched first, so that the write is an edit like any other. */
  private Action download(Target target, String path)
      throws ToolException, IOException, InterruptedException {
    Path named = workspace.resolve(path);
    Path file =
        Files.isDirectory(named) || path.endsWith("/")
            ? workspace.resolve(path + "/" + target.fileName())
            : named;
    Effect.Edit edit =
        workspace.planWrite(file, target.bucket.get(target.key, MAX_DOWNLOAD_MEGABYTES));
    return new Action(
        List.of(edit, target.reading("download")),
        call -> {
          workspace.apply(edit);
          return ToolOutput.ok(
              (edit.before() == null ? "Wrote " : "Replaced ")
                  + workspace.display(file)
                  + ", "
                  + Quantities.count(edit.after().length, "byte")
                  + ".");
        });
  }

  private Action upload(Target target, Path file)
      throws ToolException, IOException, InterruptedException {
    String shown = workspace.display(file);
    if (!Files.isRegularFile(file)) {
      throw new ToolException("There is no file " + shown + ".");
    }
    FileTree.Entry planned = FileTree.entry(file, shown);
    if (planned.size() > MAX_UPLOAD_BYTES) {
      throw new ToolException(shown + " is larger than the limit of 5 GB.");
    }
    String existing = target.bucket.describeExisting(target.key);
    List<String> warnings = new ArrayList<>();
    if (SecretFiles.holdsSecrets(file) || holdsSecret(file)) {
      warnings.add(shown + " holds secrets");
    }
    if (!existing.isEmpty()) {
      warnings.add("it overwrites " + existing);
    }
    String what = shown + " (" + Quantities.count(planned.size(), "byte") + ") to " + target.name();
    String replacing = existing.isEmpty() ? "" : ", overwriting " + existing;
    return new Action(
        List.of(
            new Effect.External(
                "upload:" + target.name(),
                "upload " + what + replacing,
                false,
                String.join(", and ", warnings)),
            new Effect.Read(file)),
        call -> {
          if (!planned.equals(FileTree.entry(file, shown))
              || !existing.equals(target.bucket.describeExisting(target.key))) {
            throw new ToolException(
                "The file or the object changed just now, so nothing was uploaded.");
          }
          target.bucket.put(target.key, file);
          return ToolOutput.ok("Uploaded " + what + replacing + ".");
        });
  }

  private boolean holdsSecret(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String text = new String(in.readNBytes(TextFile.MAX_BYTES), StandardCharsets.UTF_8);
      return !mask.apply(text).equals(text);
    }
  }

  private synchronized S3Client client() throws ToolException {
    if (s3 == null) {
      s3 = S3Connection.open(account, httpClient.get());
    }
    return s3;
  }

  private static String required(@Nullable String value, String name) throws ToolException {
    if (value == null || value.isEmpty()) {
      throw new ToolException("This action needs " + name + ".");
    }
    return value;
  }
}
