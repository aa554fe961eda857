package dev.lungo.builtin.shell;

import dev.lungo.builtin.files.OutputBudget;
import dev.lungo.platform.process.CommandWatch.Purpose;
import dev.lungo.platform.testreport.LineShares;
import dev.lungo.platform.testreport.OutputDigest;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Truncation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Chooses what the model sees of a command's output. A build or a test run becomes an {@link
 * OutputDigest}. Anything else may have been run in order to be read, so it gets as much room as a
 * page of {@code read_file}. A long run whose tests all passed gets less room.
 */
final class OutputExcerpt {
  /** A secret that a cut goes through is looked for this many characters to either side. */
  private static final int SECRET_REACH = 8192;

  /** As in {@code read_file}. Very short lines cost more tokens than their characters suggest. */
  private static final int MAX_PAGE_LINES = 2000;

  /** The characters for a long run that passed. Its tests often log errors on purpose. */
  private static final int PASSED_ROOM = 8000;

  private final OutputBudget budget;
  private final UnaryOperator<String> mask;

  /** {@code mask} hides secrets, and remembers those that it finds. */
  OutputExcerpt(OutputBudget budget, UnaryOperator<String> mask) {
    this.budget = budget;
    this.mask = mask;
  }

  /** Several parts share the room. Those that are likely to need least of it are served first. */
  String of(List<UnreadOutput> parts, Supplier<Purpose> ranFor) {
    int page = budget.page();
    List<UnreadOutput> waiting = new ArrayList<>(parts);
    waiting.sort(
        Comparator.comparingLong(
            part -> part.ofCheck ? Math.min(part.size(), page / 4) : part.size()));
    String[] texts = new String[parts.size()];
    int left = page * 7 / 5;
    for (int at = 0; at < texts.length; at++) {
      UnreadOutput part = waiting.get(at);
      int share = Math.max(page / 10, left / (texts.length - at));
      String text = of(part, part.ofCheck ? () -> Purpose.CHECK : ranFor, share);
      texts[parts.indexOf(part)] = text;
      left -= text.length();
    }
    return String.join("", texts);
  }

  private String of(UnreadOutput output, Supplier<Purpose> ranFor, int share) {
    int page = budget.page();
    String start = PlainText.strip(output.start());
    boolean fits = output.isInMemory() && start.length() <= Math.min(page, share);
    if (fits && start.length() <= page / 16) {
      return start;
    }
    Purpose purpose = ranFor.get();
    boolean isShort = fits && start.length() <= page / 4;
    boolean isCheck = purpose == Purpose.CHECK || purpose == Purpose.PASSED_CHECK;
    if ((fits && purpose == Purpose.READ) || (isShort && !isCheck)) {
      return start;
    }
    LineShares shares = output.digest().shares();
    if ((fits && shares.hasData()) || (isShort && !shares.isUneventful())) {
      return start;
    }
    boolean isGitDiff = hasLine(start, "diff --git ");
    boolean isDiff = isGitDiff || (hasLine(start, "@@") && hasLine(start, "+++ "));
    boolean isRun =
        switch (purpose) {
          case READ -> false;
          // A runner may print a diff of values, but not with git's header.
          case CHECK, PASSED_CHECK -> !isGitDiff && (shares.isRun() || !shares.isTable());
          case UNKNOWN -> !isDiff && (shares.isRun() || (!fits && shares.isMonotonous()));
        };
    // Failures, or the lines that stand out in a gap, may take a third more than the room.
    int room = Math.min(page, share * 3 / 4);
    if (isRun) {
      room = !fits && purpose == Purpose.PASSED_CHECK ? Math.min(room, PASSED_ROOM) : room;
      String text = output.digest().text(room, mask, () -> output.save().where(""));
      // A small saving is not worth the risk of a second call.
      return fits && text.length() > start.length() * 3 / 4 ? start : text;
    }
    boolean hasRoutine = shares.isRun() || shares.isLog() || shares.isRepetitive();
    boolean withNotable = isDiff ? isCheck : hasRoutine;
    return fits ? start : page(output, room, isDiff ? output.diff : new DiffIndex(), withNotable);
  }

  /** Both ends, and between them what the model should know of the part that is left out. */
  private String page(UnreadOutput output, int page, DiffIndex files, boolean withNotable) {
    OutputDigest digest = output.digest();
    // The list of a diff's files takes the place of text, once it is long.
    int room = page - Math.max(0, Math.min(files.length(), page) - page / 4);
    int tailRoom = digest.shares().isLog() ? room / 2 : room / 8;
    String head = head(output.start(), room - tailRoom);
    String tail = tail(output.end(), tailRoom);
    long first = lineEnds(head) + 1;
    long last = digest.lastLine() - lineEnds(tail) - 1;
    String inside = files.between(first, last, page);
    if (withNotable) {
      inside += digest.notable(first, last, page / 4 - Math.min(inside.length(), page / 5), mask);
    }
    String extent =
        last > first
            ? "Lines " + first + "-" + last
            : "From line " + first + ", a part of " + output.size() / 1000 + " KB";
    int column = head.length() - head.lastIndexOf('\n');
    return PlainText.strip(head)
        + (column == 1 ? "[" : "…\n[")
        + extent
        + " left out; "
        + output.save().where(" offset=" + first + (column == 1 ? "" : " column=" + column))
        + (inside.isEmpty() ? "]\n" : ". Among them:]\n" + inside + "[The end:]\n")
        + PlainText.strip(tail);
  }

  private static boolean hasLine(String text, String start) {
    return text.startsWith(start) || text.contains("\n" + start);
  }

  /** The start of the text, with {@code room} characters to show. It ends a line if it can. */
  private String head(String text, int room) {
    int end = 0;
    int left = room;
    for (int lines = 0; lines < MAX_PAGE_LINES && end < text.length(); lines++) {
      int next = text.indexOf('\n', end) < 0 ? text.length() : text.indexOf('\n', end) + 1;
      int shown = PlainText.strip(text.substring(end, next)).length();
      if (shown > left) {
        end = left > room / 4 ? Truncation.charStart(text, end + left) : end;
        break;
      }
      left -= shown;
      end = next;
    }
    learnSecretsAround(text, end);
    return text.substring(0, end);
  }

  private String tail(String text, int room) {
    // A long line is cut, not dropped, when only a few short lines follow it.
    String tail = Truncation.tailLines(text, room, room * 3 / 4);
    int start = text.length() - tail.length();
    learnSecretsAround(text, start);
    return start == 0 || text.charAt(start - 1) == '\n' ? tail : "…" + tail;
  }

  /** The result is masked later, and the masker then knows both parts of what it finds here. */
  private void learnSecretsAround(String text, int cut) {
    int from = Math.max(0, cut - SECRET_REACH);
    int to = Math.min(text.length(), cut + SECRET_REACH);
    String unused = mask.apply(PlainText.strip(text.substring(from, to)));
  }

  private static long lineEnds(String text) {
    return text.chars().filter(letter -> letter == '\n').count();
  }
}
