package dev.lungo.builtin.shell;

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

  /** Copies what the file holds from {@code from} to {@code to}, and returns where that ended. */
  long copy(long from, long to, OutputStream reader) {
    long at = from;
    try (InputStream in =
        file == null ? InputStream.nullInputStream() : new FileInputStream(file.toFile())) {
      in.skipNBytes(from);
      byte[] buffer = new byte[1 << 16];
      for (int count; (count = in.read(buffer, 0, (int) Math.min(buffer.length, to - at))) > 0; ) {
        reader.write(buffer, 0, count);
        at += count;
      }
    } catch (IOException pruned) {
      // The file was deleted to make room. The reader gets the ends that are in memory.
    }
    return at;
  }
}
