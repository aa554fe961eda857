package dev.lungo.builtin.compiler.tests.runner;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The results of a run so far. Each module's JVM hands them to the next, and the last prints. */
final class Tally implements Serializable {
  private static final long serialVersionUID = 1;

  /** The texts of the failures that have been given in full. */
  final Set<String> explained = new HashSet<>();

  final List<String> reports = new ArrayList<>();
  String firstSkip = "";
  int passed;
  int failures;
  int errors;
  int skipped;

  static Tally read(RunPlan plan) throws IOException, ClassNotFoundException {
    if (!Files.exists(file(plan))) {
      return new Tally();
    }
    try (var in = new ObjectInputStream(Files.newInputStream(file(plan)))) {
      return (Tally) in.readObject();
    }
  }

  void write(RunPlan plan) throws IOException {
    try (var out = new ObjectOutputStream(Files.newOutputStream(file(plan)))) {
      out.writeObject(this);
    }
  }

  int failed() {
    return failures + errors;
  }

  int total() {
    return passed + failed() + skipped;
  }

  private static Path file(RunPlan plan) {
    return Path.of(plan.stage(), "tally");
  }
}
