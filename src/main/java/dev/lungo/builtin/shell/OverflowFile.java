package dev.lungo.builtin.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.files.SavedOutput;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.ErrorMessages;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The file that holds the start of a long output. If the disk is full, the file is lost but the
 * command goes on.
 */
final class OverflowFile {
  private @Nullable Path file;
  private String name = "";
  private OutputStream out = OutputStream.nullOutputStream();
  private long offered;
  private String failure = "";

  OverflowFile(Workspace workspace) {
    try {
      Path created = workspace.saved().create();
      out = new FileOutputStream(created.toFile());
      name = workspace.display(created);
      file = created;
    } catch (IOException unwritable) {
      failure = ErrorMessages.describe(unwritable);
    }
  }

  void write(byte[] bytes, int offset, int length) {
    try {
      if (failure.isEmpty() && offered < SavedOutput.MAX_FILE_BYTES) {
        out.write(bytes, offset, (int) Math.min(length, SavedOutput.MAX_FILE_BYTES - offered));
      }
    } catch (IOException full) {
      failure = ErrorMessages.describe(full);
    }
    offered += length;
  }

  void close() {
    try {
      out.close();
    } catch (IOException full) {
      failure = ErrorMessages.describe(full);
    }
  }

  /** Tells the model how to get what was left out, with these further arguments. */
  String where(String arguments) {
    if (!failure.isEmpty()) {
      return "it could not be saved: " + failure;
    }
    return "read_file "
        + name
        + arguments
        + (offered > SavedOutput.MAX_FILE_BYTES
            ? " has the first " + (SavedOutput.MAX_FILE_BYTES >> 20) + " MiB"
            : arguments.isEmpty() ? " has all" : " goes on");
  }

  /** The file's first bytes as text. Empty if it was deleted to make room. */
  String start(int bytes) {
    try (InputStream in =
        file == null ? InputStream.nullInputStream() : new FileInputStream(file.toFile())) {
      return new String(in.readNBytes(bytes), UTF_8);
    } catch (IOException pruned) {
      return "";
    }
  }
}
