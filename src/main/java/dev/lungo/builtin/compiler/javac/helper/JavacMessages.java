package dev.lungo.builtin.compiler.javac.helper;

import dev.lungo.builtin.compiler.errors.CompileError;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import org.jspecify.annotations.Nullable;

/** Turns javac's diagnostics into errors. */
final class JavacMessages {
  private static final Pattern QUALIFIED = Pattern.compile("\\b(?:[a-z_]\\w*\\.)+([A-Z]\\w*)");

  /** The warnings that javac gives about its options, or because only some files are compiled. */
  private static final Pattern NOT_ABOUT_CODE =
      Pattern.compile("compiler\\.warn\\.proc\\.(?!mess).*");

  private JavacMessages() {}

  /** The errors, and with {@code -Werror} the warnings about a file. */
  static List<Diagnostic<? extends JavaFileObject>> failures(JavacRuns.Run run, CompileUnit unit) {
    boolean strict = unit.set.compiler().flags().contains("-Werror");
    List<Diagnostic<? extends JavaFileObject>> failures = new ArrayList<>();
    for (Diagnostic<? extends JavaFileObject> found : run.diagnostics().getDiagnostics()) {
      boolean fails =
          switch (found.getKind()) {
            case ERROR -> !found.getCode().equals("compiler.err.warnings.and.werror");
            case WARNING, MANDATORY_WARNING ->
                strict
                    && found.getSource() != null
                    && !NOT_ABOUT_CODE.matcher(found.getCode()).matches();
            default -> false;
          };
      if (fails) {
        failures.add(found);
      }
    }
    return failures;
  }

  static @Nullable JavaSource sourceOf(Diagnostic<? extends JavaFileObject> found) {
    return found.getSource() instanceof SourceFiles.Input input ? input.source : null;
  }

  /** An error about no source file, or about a generated one, is put on {@code otherwise}. */
  static CompileError error(Diagnostic<? extends JavaFileObject> found, Path otherwise) {
    String prefix = found.getKind() == Diagnostic.Kind.ERROR ? "" : "warning, with -Werror: ";
    String message = prefix + withSimpleNames(found.getMessage(Locale.ROOT));
    JavaSource source = sourceOf(found);
    if (source != null) {
      return new CompileError(source.path, (int) Math.max(0, found.getLineNumber()), message);
    }
    String name = found.getSource() == null ? "" : found.getSource().getName();
    return new CompileError(
        otherwise, 0, name.isEmpty() ? message : name.replaceFirst(".*/", "") + ": " + message);
  }

  /** Leaves out the packages, as the javac command does, unless they tell two types apart. */
  private static String withSimpleNames(String message) {
    Map<String, Set<String>> meanings = new HashMap<>();
    for (MatchResult name : QUALIFIED.matcher(message).results().toList()) {
      meanings.computeIfAbsent(name.group(1), unused -> new HashSet<>()).add(name.group());
    }
    return QUALIFIED
        .matcher(message)
        .replaceAll(
            name -> meanings.getOrDefault(name.group(1), Set.of()).size() > 1 ? "$0" : "$1");
  }
}
