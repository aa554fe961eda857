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
   * Creates or changes one file.
   *
   * @param before its bytes when the edit was planned; null if it does not exist
   * @param charset the encoding of both versions; null if they are not text
   */
  record Edit(Path path, byte @Nullable [] before, byte[] after, @Nullable Charset charset)
      implements Effect {}

  /** Runs a shell command. */
  record Run(String command, Path directory, Reach reach, boolean background) implements Effect {}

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
