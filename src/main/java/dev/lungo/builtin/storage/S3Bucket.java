package dev.lungo.builtin.storage;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.Quantities;
import java.io.IOException;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * Access to one bucket during one tool call. Failures become messages for the model, and cancelling
 * the turn ends any wait.
 */
final class S3Bucket {
  private static final int PAGE = 100;

  private final S3Client s3;
  private final String name;
  private final Cancellation cancellation;

  S3Bucket(S3Client s3, String name, Cancellation cancellation) {
    this.s3 = s3;
    this.name = name;
    this.cancellation = cancellation;
  }

  /** Lists one page of the keys that have a prefix, starting after the key {@code after}. */
  String list(String prefix, @Nullable String after) throws ToolException, InterruptedException {
    ListObjectsV2Response page =
        send(
            prefix,
            () ->
                s3.listObjectsV2(
                    list -> list.bucket(name).prefix(prefix).startAfter(after).maxKeys(PAGE)));
    StringJoiner lines = new StringJoiner("\n").setEmptyValue("No objects.");
    String last = after;
    for (S3Object object : page.contents()) {
      String modified = object.lastModified().truncatedTo(ChronoUnit.SECONDS).toString();
      lines.add(object.key() + "\t" + Quantities.count(object.size(), "byte") + "\t" + modified);
      last = object.key();
    }
    if (Objects.equals(page.isTruncated(), true)) {
      lines.add("[More follow: list again with after=" + last + "]");
    }
    return lines.toString();
  }

  /** Says what an upload to this key would replace; empty if nothing. */
  String describeExisting(String key) throws ToolException, InterruptedException {
    return send(
        key,
        () -> {
          try {
            HeadObjectResponse head = s3.headObject(object -> object.bucket(name).key(key));
            return "the object of "
                + Quantities.count(head.contentLength(), "byte")
                + " from "
                + head.lastModified();
          } catch (S3Exception failure) {
            return switch (failure.statusCode()) {
              case 404 -> "";
              case 403 -> "any object there (these credentials may not look)";
              default -> throw failure;
            };
          }
        });
  }

  byte[] get(String key, int maxMegabytes) throws ToolException, InterruptedException {
    return send(
        key,
        () -> {
          try (ResponseInputStream<GetObjectResponse> in =
              s3.getObject(object -> object.bucket(name).key(key))) {
            long size = Objects.requireNonNullElse(in.response().contentLength(), -1L);
            int maxBytes = maxMegabytes << 20;
            byte[] bytes = size > maxBytes ? new byte[0] : in.readNBytes(maxBytes + 1);
            if (Math.max(size, bytes.length) > maxBytes) {
              in.abort();
              throw new IOException("it is larger than the limit of " + maxMegabytes + " MB");
            } else if (bytes.length < size) {
              throw new IOException("the connection broke part of the way through");
            }
            return bytes;
          }
        });
  }

  void put(String key, Path file) throws ToolException, InterruptedException {
    send(
        key,
        () -> s3.putObject(object -> object.bucket(name).key(key), RequestBody.fromFile(file)));
  }

  /**
   * Sends a request on another thread, because a wait on a URL connection cannot be interrupted.
   */
  private <T> T send(String key, Callable<T> request) throws ToolException, InterruptedException {
    FutureTask<T> task = new FutureTask<>(request);
    BackgroundThreads.run("storage", task);
    try {
      return cancellation.interruptibly(task::get);
    } catch (ExecutionException wrapped) {
      Throwable failure = Objects.requireNonNull(wrapped.getCause());
      String cause =
          failure instanceof S3Exception refusal && refusal.awsErrorDetails().errorMessage() != null
              ? refusal.awsErrorDetails().errorMessage()
              : ErrorMessages.describe(failure);
      throw new ToolException(name + "/" + key + ": " + cause, wrapped);
    } finally {
      task.cancel(true);
    }
  }
}
