package dev.lungo.frontend.repl;

import dev.lungo.agent.Controls;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.view.ElapsedTime;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.git.WorkingTree;
import dev.lungo.platform.text.Quantities;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The facts below the prompt: folder, branch, model, effort, mode, jobs, context and cost. Where
 * one row is too narrow they take two, and then names are shortened before any fact is left out.
 */
final class StatusLine {
  private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
  private static final StyledLine MARGIN = StyledLine.spaces(2);
  private static final StyledLine BETWEEN = TextStyle.DIM.of(" · ");
  private static final StyledLine KEYS = TextStyle.DIM.of("? keys");
  private static final int NEARLY_FULL = 80;
  private static final int MIN_NAME = 10;

  private final String path;
  private final String folder;
  private final @Nullable WorkingTree checkout;

  StatusLine(Path root, Path home) {
    path = Banner.place(root, home);
    folder = Objects.requireNonNullElse(Path.of(path).getFileName(), root).toString();
    checkout = GitRepository.find(root).map(top -> new WorkingTree(top, root)).orElse(null);
  }

  /** The row above the prompt while work is under way. */
  static StyledLine activity(long millis, boolean stopping, boolean command, int columns) {
    char spinner = SPINNER.charAt((int) (millis / 100 % SPINNER.length()));
    return fit(
        columns,
        TextStyle.ACCENT.of(spinner + " " + ElapsedTime.format(millis / 1000)),
        stopping ? TextStyle.NOTABLE.of("stopping") : TextStyle.DIM.of("Esc stop"),
        TextStyle.DIM.of(command ? "Ctrl-B background" : ""),
        TextStyle.DIM.of(command ? "Ctrl-O output" : ""));
  }

  List<StyledLine> rows(Controls.Status status, boolean working, int columns) {
    String branch = branch();
    StyledLine effort = TextStyle.DIM.of(status.effort().isEmpty() ? "" : " " + status.effort());
    StyledLine keys = working ? StyledLine.EMPTY : KEYS;
    StyledLine state = join(mode(status), jobs(status));
    StyledLine spent = join(context(status), cost(status));
    for (String name : List.of(path, folder)) {
      StyledLine model = StyledLine.of(status.model()).plus(effort);
      StyledLine all = MARGIN.plus(join(place(name, branch, columns), model, state, spent));
      if (join(all, KEYS).width() <= columns) {
        return List.of(join(all, keys));
      }
    }
    int forPlace = Math.max(2 * MIN_NAME, columns - join(MARGIN, state, KEYS).width());
    int forModel = Math.max(MIN_NAME, columns - join(MARGIN.plus(effort), spent).width());
    String model = status.model();
    model = model.length() <= forModel ? model : model.substring(model.lastIndexOf('/') + 1);
    boolean pathFits = place(path, branch, Integer.MAX_VALUE).width() <= forPlace;
    forPlace = Math.min(forPlace, columns - join(MARGIN, mode(status)).width());
    return List.of(
        fit(
            columns,
            MARGIN.plus(place(pathFits ? path : folder, branch, forPlace)),
            mode(status),
            jobs(status),
            keys),
        fit(
            columns,
            MARGIN.plus(StyledLine.of(model).clip(forModel)).plus(effort),
            context(status),
            cost(status)));
  }

  /** Read for each frame, since a command or another terminal can switch it at any time. */
  private String branch() {
    String head = checkout == null ? "" : checkout.describeHead();
    return head.replace("branch not known", "git")
        .replace("branch ", "")
        .replace(" in progress", "");
  }

  /** Such as "~/shop (main)". If both names are long, they share the columns. */
  private static StyledLine place(String name, String branch, int columns) {
    StyledLine where = TextStyle.ACCENT.of(name);
    if (branch.isEmpty()) {
      return where.clip(columns);
    }
    int room = columns - " ()".length();
    where = where.clip(Math.max(room / 2, room - StyledLine.of(branch).width()));
    return where.plus(
        StyledLine.of(" (")
            .plus(StyledLine.of(branch).clip(room - where.width()))
            .plus(")")
            .in(TextStyle.DIM));
  }

  private static StyledLine mode(Controls.Status status) {
    TextStyle style =
        switch (status.mode()) {
          case AUTO -> TextStyle.DIM;
          case BYPASS -> TextStyle.BAD;
          default -> TextStyle.NOTABLE;
        };
    return style.of(status.mode().label());
  }

  private static StyledLine jobs(Controls.Status status) {
    return TextStyle.ACCENT.of(status.jobs() == 0 ? "" : Quantities.count(status.jobs(), "job"));
  }

  private static StyledLine context(Controls.Status status) {
    int percent = status.contextPercent();
    return (percent >= NEARLY_FULL ? TextStyle.NOTABLE : TextStyle.DIM)
        .of("context " + percent + "%");
  }

  private static StyledLine cost(Controls.Status status) {
    Double cost = status.usage().cost();
    return TextStyle.DIM.of(cost == null ? "" : Quantities.money(cost));
  }

  private static StyledLine join(StyledLine... parts) {
    return StyledLine.join(BETWEEN, Stream.of(parts).filter(part -> !part.isEmpty()).toList());
  }

  /** The first part, and those of the others that fit. */
  private static StyledLine fit(int columns, StyledLine first, StyledLine... more) {
    StyledLine row = first;
    for (StyledLine part : more) {
      row = join(row, part).width() <= columns ? join(row, part) : row;
    }
    return row;
  }
}
