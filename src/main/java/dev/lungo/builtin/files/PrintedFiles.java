package dev.lungo.builtin.files;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.TextFile;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Counts a file as read when a command has printed it, as {@code cat} does. It does not matter
 * which program did: the command names the file, also by {@code *.py}, and the result holds all of
 * the file's text.
 */
final class PrintedFiles implements Interceptor {
  private static final int MAX_WORDS = 40;

  /** Must be the interceptor that gives the result its last form. */
  private final Interceptor inner;

  /** Compiled on first use. */
  private static final class Patterns {
    static final Pattern WORD = Pattern.compile("'([^'\n]+)'|\"([^\"\n]+)\"|([^\\s;&|<>()'\"]+)");

    /** As {@code cat -n} and {@code nl} write them. */
    static final Pattern LINE_NUMBER = Pattern.compile("(?md)^ *\\d+\t");
  }

  PrintedFiles(Interceptor inner) {
    this.inner = inner;
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next)
      throws ToolException, IOException, InterruptedException {
    ToolOutput output = inner.intercept(invocation, next);
    if (invocation.plannedEffect().orElse(null) instanceof Effect.Run run
        && output.exitCode() != null) {
      for (File file : namedFiles(run)) {
        try {
          check(file, output.text(), invocation);
        } catch (IOException | InvalidPathException unreadable) {
          // Then it does not count as read.
        }
      }
    }
    return output;
  }

  /** The words of a command that are files, in the folder of the last {@code cd} before them. */
  private static List<File> namedFiles(Effect.Run run) {
    File folder = run.directory().toFile();
    List<File> files = new ArrayList<>();
    Matcher words = Patterns.WORD.matcher(run.command());
    String previous = "";
    for (int count = 0; count < MAX_WORDS && words.find(); count++) {
      String word = words.group(words.group(1) != null ? 1 : words.group(2) != null ? 2 : 3);
      File file = new File(word).isAbsolute() ? new File(word) : new File(folder, word);
      if (previous.equals("cd") && file.isDirectory()) {
        folder = file;
      } else if (file.isFile()) {
        files.add(file);
      } else if (file.getName().matches("[\\w.*-]*\\*[\\w.*-]*")) {
        String glob = file.getName().replace(".", "\\.").replaceAll("\\*+", ".*");
        File[] named = file.getParentFile().listFiles((parent, name) -> name.matches(glob));
        if (named != null && named.length <= MAX_WORDS) {
          Stream.of(named).filter(File::isFile).forEach(files::add);
        }
      }
      previous = word;
    }
    return files;
  }

  private static void check(File file, String shown, Invocation call) throws IOException {
    Turn turn = call.turn();
    Path path = file.toPath().toRealPath();
    ReadTracker reads = ReadTracker.in(turn);
    reads.forgetFailedEdits(path); // The model has had another look, if only at a part.
    // A character takes up to four bytes.
    if (file.length() == 0 || file.length() > 4L * shown.length()) {
      return;
    }
    byte[] bytes = TextFile.load(path);
    String text = TextFile.decode(bytes);
    String output = "\n" + shown.replace("\r\n", "\n").replace("\uFEFF", "") + "\n";
    if (holds(output, text) || (shown.contains("[secret") && holds(output, turn.mask(text)))) {
      long fingerprint = ReadTracker.fingerprint(bytes);
      call.whenDelivered(() -> reads.read(path, fingerprint, new BitSet(), 0, turn));
    }
  }

  private static boolean holds(String output, String text) {
    String lines = "\n" + text.replaceFirst("\n*\\z", "\n");
    return output.contains(lines)
        || Patterns.LINE_NUMBER.matcher(output).replaceAll("").contains(lines);
  }
}
