package dev.lungo.builtin.compiler.javac.helper;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.lungo.builtin.compiler.build.JvmBuild;
import dev.lungo.builtin.compiler.errors.CompileError;
import dev.lungo.builtin.compiler.errors.SourceChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/**
 * Finds the errors of a few files without any class file of the project's. javac reads the
 * declarations of the other sources as it needs them, and checks none of their code. So this needs
 * no full compilation first, keeps nothing that could be stale, and works beside broken files.
 */
final class SourceCheck {
  private static final int MAX_IRREGULAR = 100;

  /** The codes of the parser's errors. */
  private static final Pattern SYNTAX =
      Pattern.compile("compiler\\.err\\.(expected|illegal\\.(start|char)|premature|unclosed).*");

  private final JavacRuns runs = new JavacRuns();

  /** The errors in {@code files}, with the changes in {@code undone} taken back. */
  synchronized List<CompileError> errors(
      CompileUnit unit, Set<Path> files, List<SourceChange> undone, JvmBuild.Kind kind)
      throws IOException {
    Collection<JavaSource> own = unit.index.sources(undone).values();
    List<JavaSource> checked = own.stream().filter(file -> files.contains(file.path)).toList();
    if (checked.isEmpty()) {
      return List.of();
    }
    // Of two classes with one name, as in a folder of exercises, the nearest is meant.
    Path folder = checked.get(0).path.getParent();
    List<JavaSource> visible = new ArrayList<>(own);
    visible.sort(Comparator.comparing(file -> !Objects.equals(file.path.getParent(), folder)));
    for (CompileUnit other : unit.upstream) {
      visible.addAll(other.index.sources(undone).values());
    }
    boolean asModule = unit.isModule(own) && unit.upstream.isEmpty() && unit.set.complete();
    Set<JavaSource> entered = new LinkedHashSet<>(checked);
    own.stream().filter(file -> asModule && file.isModuleInfo()).forEach(entered::add);
    entered.removeIf(file -> !asModule && file.isModuleInfo());
    entered.addAll(irregular(visible, checked));

    List<String> options = unit.options(asModule);
    options.removeIf(flag -> flag.startsWith("-Xplugin:") || flag.startsWith("-proc:"));
    options.addAll(List.of("-proc:none", "-Xprefer:source", "-XDshould-stop.ifError=FLOW"));
    Certainty certainty = new Certainty(unit, visible, kind);
    List<CompileError> errors = new ArrayList<>();
    while (entered.stream().anyMatch(checked::contains)) {
      var manager =
          new SourceFiles(
              runs.libraries(unit, asModule, false), visible, ClassLoader.getPlatformClassLoader());
      JavacRuns.Run run = JavacRuns.start(manager, options, entered);
      Iterable<? extends CompilationUnitTree> trees = run.task().parse();
      boolean parsed = true;
      for (Diagnostic<? extends JavaFileObject> found : JavacMessages.failures(run, unit)) {
        JavaSource source = JavacMessages.sourceOf(found);
        if (source == null) {
          throw new IOException(found.getMessage(Locale.ROOT));
        } else if (found.getKind() == Diagnostic.Kind.ERROR) {
          parsed = false;
          entered.remove(source); // The other files get a run without it.
          if (files.contains(source.path) && certainty.knowsTheSyntax()) {
            errors.add(JavacMessages.error(found, source.path));
          }
        }
      }
      if (parsed) {
        analyze(run, files);
        errors.addAll(certainErrors(run, unit, files, certainty, trees));
        break;
      }
    }
    return errors;
  }

  private static List<CompileError> certainErrors(
      JavacRuns.Run run,
      CompileUnit unit,
      Set<Path> files,
      Certainty certainty,
      Iterable<? extends CompilationUnitTree> trees) {
    List<CompileError> errors = new ArrayList<>();
    for (Diagnostic<? extends JavaFileObject> found : JavacMessages.failures(run, unit)) {
      JavaSource source = JavacMessages.sourceOf(found);
      if (source != null && files.contains(source.path)) {
        if (certainty.holds(found, source, run.task(), trees)) {
          errors.add(JavacMessages.error(found, source.path));
        }
      } else if (SYNTAX.matcher(found.getCode()).matches()) {
        return List.of(); // Some of that file's members may be lost.
      }
    }
    return errors;
  }

  /** The files with a type that javac cannot find by the file's name, those most needed first. */
  private static List<JavaSource> irregular(List<JavaSource> visible, List<JavaSource> checked) {
    Set<String> declared = new HashSet<>();
    checked.forEach(file -> file.types.forEach(it -> declared.add(file.packageName + "." + it)));
    return visible.stream()
        .filter(file -> !file.types.stream().allMatch(file.name()::equals))
        .sorted(
            Comparator.comparing(
                file -> checked.stream().noneMatch(user -> user.mentionsAny(file.types))))
        .filter(
            file -> file.types.stream().allMatch(it -> declared.add(file.packageName + "." + it)))
        .limit(MAX_IRREGULAR)
        .toList();
  }

  /**
   * {@link JavacTask#analyze} would go on to every file that javac has read, and so to most of the
   * project. The class behind it has public methods that take a choice of classes.
   */
  private static void analyze(JavacRuns.Run run, Set<Path> files) throws IOException {
    JavacTask task = run.task();
    try {
      Trees trees = Trees.instance(task);
      List<Element> chosen = new ArrayList<>();
      for (Object entered : (Iterable<?>) task.getClass().getMethod("enter").invoke(task)) {
        TreePath declaration = trees.getPath((Element) entered);
        if (declaration != null
            && files.contains(Path.of(declaration.getCompilationUnit().getSourceFile().toUri()))) {
          chosen.add((Element) entered);
        }
      }
      task.getClass().getMethod("analyze", Iterable.class).invoke(task, chosen);
    } catch (ReflectiveOperationException crashed) {
      // javac often crashes on code with errors. Its own command then just shows those errors.
      if (run.diagnostics().getDiagnostics().stream()
          .noneMatch(found -> found.getKind() == Diagnostic.Kind.ERROR)) {
        throw new IOException("javac failed: " + crashed.getCause(), crashed);
      }
    }
  }
}
