package dev.lungo.platform.text;

import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.Locale;
import java.util.Objects;

/** Puts exceptions into words for people and models. */
public final class ErrorMessages {
  private ErrorMessages() {}

  /** One line without a stack trace. The JDK's file exceptions often name only the path. */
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
