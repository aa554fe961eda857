package dev.lungo.platform.text;

import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.Locale;
import java.util.Objects;

/** Turns exceptions into messages for the user or the model. */
public final class ErrorMessages {
  private ErrorMessages() {}

  /**
   * The message without a stack trace. The JDK's file exceptions often give only the path, so the
   * kind of failure is added to those.
   */
  public static String describe(Throwable failure) {
    if (failure instanceof UncheckedIOException unchecked && unchecked.getCause() != null) {
      return describe(unchecked.getCause());
    }
    String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    if (failure instanceof FileSystemException file && file.getReason() == null) {
      String kind = failure.getClass().getSimpleName().replace("Exception", "");
      return message + ": " + kind.replaceAll("(?<=.)(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
    }
    return message;
  }
}
