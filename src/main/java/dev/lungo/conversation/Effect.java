package dev.lungo.conversation;

import java.nio.charset.Charset;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a tool call is about to do. Permissions, approvals, checkpoints and the screen all read this
 * one description, so a tool holds no code for any of them. Paths are absolute, with links
 * resolved.
 */
public sealed interface Effect {

  /** Reads a file, or lists or searches a folder. */
  record Read(Path path) implements Effect {}

  /**
   * Creates, changes or deletes one file.
   *
   * @param before its bytes when the edit was planned; null if it does not exist
   * @param charset the encoding of both versions; null if they are not text
   * @param deletes whether the file is removed; {@code after} is then empty
   */
  record Edit(
      Path path, byte @Nullable [] before, byte[] after, @Nullable Charset charset, boolean deletes)
      implements Effect {
    public Edit(Path path, byte @Nullable [] before, byte[] after, @Nullable Charset charset) {
      this(path, before, after, charset, false);
    }
  }

  /**
   * Runs a shell command.
   *
   * @param redefined whether earlier commands may have changed what its programs are, through
   *     {@code PATH} or a function
   */
  record Run(String command, Path directory, Reach reach, boolean background, boolean redefined)
      implements Effect {
    public Run(String command, Path directory, Reach reach, boolean background) {
      this(command, directory, reach, background, false);
    }
  }

  /**
   * Accesses something other than this machine's files, such as a web page, a bucket or an MCP
   * server.
   *
   * @param target what a permission rule for the tool matches, such as {@code domain:example.com}
   * @param description what will happen, for the user: "upload report.pdf to project_docs"
   * @param readOnly whether it changes nothing on the remote side
   * @param warning if not empty, why the user must be asked even under a broad allow rule
   */
  record External(String target, String description, boolean readOnly, String warning)
      implements Effect {}

  /** Touches only lungo's own state, such as the plan or a job's log. */
  record Internal(String description) implements Effect {}

  /** How much access a command has. */
  enum Reach {
    SANDBOX,
    /** The sandbox, with the outside network. */
    NETWORK,
    /** No sandbox. */
    HOST
  }
}
