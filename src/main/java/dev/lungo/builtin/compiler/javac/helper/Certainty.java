package dev.lungo.builtin.compiler.javac.helper;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import dev.lungo.builtin.compiler.build.JvmBuild;
import dev.lungo.builtin.compiler.build.SourceSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an error would be there whatever the unknown part of the class path holds. A
 * missing library, class of another language or generated source can cause almost any error, so
 * only kinds that are known to be safe pass.
 */
final class Certainty {
  /** Errors in a method's own code, on which no other type has a bearing. */
  private static final Pattern LOCAL =
      Pattern.compile(
          "compiler\\.err\\.(already\\.defined|missing\\.ret\\.stmt|unreachable\\.stmt"
              + "|(break|cont)\\.outside.*|duplicate\\.default\\.label|repeated\\.modifier)");

  private static final String PLAIN_TYPE =
      "(boolean|int|long|double|float|char|java\\.lang\\.String)";
  private static final Pattern PLAIN_MISMATCH =
      Pattern.compile(
          "incompatible types: (possible lossy.*|%s cannot be converted to %s)"
              .formatted(PLAIN_TYPE, PLAIN_TYPE));

  private final List<JavaSource> visible;
  private final List<JavaSource> generated;
  private final boolean complete;
  private final boolean hasNoBuild;
  private final boolean knowsTheJdk;
  private @Nullable Boolean selfContained;

  Certainty(CompileUnit unit, List<JavaSource> visible, JvmBuild.Kind kind) {
    this.visible = visible;
    List<SourceSet> sets = new ArrayList<>(List.of(unit.set));
    unit.upstream.forEach(other -> sets.add(other.set));
    List<Path> roots = sets.stream().flatMap(set -> set.generated().stream()).toList();
    generated =
        visible.stream().filter(file -> roots.stream().anyMatch(file.path::startsWith)).toList();
    complete = unit.set.complete();
    knowsTheJdk = unit.set.compiler().release() > 0;
    hasNoBuild = kind == JvmBuild.Kind.NONE;
  }

  /** If the build's release is not known, what this javac cannot parse may be newer Java. */
  boolean knowsTheSyntax() {
    return knowsTheJdk;
  }

  boolean holds(
      Diagnostic<? extends JavaFileObject> error,
      JavaSource file,
      JavacTask task,
      Iterable<? extends CompilationUnitTree> trees) {
    String code = error.getCode();
    String message = error.getMessage(Locale.ROOT);
    Set<String> words = Set.copyOf(JavaTokens.of(message));
    if (generated.stream().anyMatch(source -> words.contains(source.name()))) {
      return false; // The next build may generate it anew.
    } else if (complete || (isSelfContained() && !code.equals("compiler.err.doesnt.exist"))) {
      return true;
    } else if (file.mentions("lombok")) {
      return false;
    } else if (LOCAL.matcher(code).matches() || PLAIN_MISMATCH.matcher(message).matches()) {
      return !message.contains("already defined in class") || !message.contains("(");
    }
    boolean wrongCount =
        code.equals("compiler.err.cant.apply.symbol") && message.contains("differ in length");
    TreePath place = find(error, file, Trees.instance(task), trees);
    return (wrongCount || code.startsWith("compiler.err.cant.resolve"))
        && place != null
        && searchedEverywhere(place, Trees.instance(task));
  }

  private boolean isSelfContained() {
    if (selfContained == null) {
      selfContained = hasNoBuild && SelfContained.holdsFor(visible, Path.of("").toAbsolutePath());
    }
    return selfContained;
  }

  /** Whether javac knew all the members among which it looked for a method or a variable. */
  private boolean searchedEverywhere(TreePath place, Trees trees) {
    if (place.getLeaf() instanceof MemberSelectTree select) {
      // javac infers Object from a lambda whose result has a type that was not found.
      TypeMirror receiver = trees.getTypeMirror(new TreePath(place, select.getExpression()));
      return isKnown(receiver, trees) && !String.valueOf(receiver).equals("java.lang.Object");
    } else if (place.getLeaf() instanceof NewClassTree creation) {
      return isKnown(trees.getTypeMirror(new TreePath(place, creation.getIdentifier())), trees);
    } else if (!(place.getLeaf() instanceof IdentifierTree identifier)
        || !Character.isLowerCase(identifier.getName().charAt(0)) // It may be a class.
        || place.getParentPath().getLeaf() instanceof MemberSelectTree // It may be a package.
        || isCaseLabel(place) // It may be a constant of an enum that was not found.
        || place.getCompilationUnit().getImports().stream()
            .filter(ImportTree::isStatic)
            .map(line -> ((MemberSelectTree) line.getQualifiedIdentifier()).getIdentifier())
            .anyMatch(
                name -> name.contentEquals("*") || name.contentEquals(identifier.getName()))) {
      return false;
    }
    for (TreePath outer = place; outer != null; outer = outer.getParentPath()) {
      if (outer.getLeaf() instanceof ClassTree) {
        Element type = trees.getElement(outer);
        if (type == null || !isKnown(type.asType(), trees)) {
          return false;
        }
      }
    }
    return true;
  }

  /** The kind is compared by name, because Java 21 has a new one for labels. */
  private static boolean isCaseLabel(TreePath place) {
    return place.getParentPath().getLeaf().getKind().name().matches("CASE|CONSTANT_CASE_LABEL");
  }

  /** Whether a type and all its supertypes were found, and nothing adds members to them. */
  private boolean isKnown(@Nullable TypeMirror mirror, Trees trees) {
    if (mirror == null
        || mirror.getKind() != TypeKind.DECLARED
        || !(((DeclaredType) mirror).asElement() instanceof TypeElement type)) {
      return false;
    }
    TreePath declaration = trees.getPath(type);
    if (declaration == null) {
      // Other versions of the JDK have other members, but none has added a name to these.
      return knowsTheJdk
          || type.getQualifiedName().toString().matches("java\\.lang\\.(Object|Enum|Record)");
    }
    Path path = Path.of(declaration.getCompilationUnit().getSourceFile().toUri());
    return visible.stream()
            .filter(source -> source.path.equals(path))
            .noneMatch(source -> source.mentions("lombok") || generated.contains(source))
        && (type.getSuperclass().getKind() == TypeKind.NONE || isKnown(type.getSuperclass(), trees))
        && type.getInterfaces().stream().allMatch(other -> isKnown(other, trees));
  }

  /** The innermost tree that an error is about. */
  private static @Nullable TreePath find(
      Diagnostic<?> error,
      JavaSource file,
      Trees trees,
      Iterable<? extends CompilationUnitTree> units) {
    SourcePositions positions = trees.getSourcePositions();
    List<TreePath> found = new ArrayList<>();
    for (CompilationUnitTree unit : units) {
      if (Path.of(unit.getSourceFile().toUri()).equals(file.path)) {
        new TreePathScanner<@Nullable Void, @Nullable Void>() {
          @Override
          public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
            if (tree != null
                && positions.getStartPosition(unit, tree) == error.getStartPosition()
                && positions.getEndPosition(unit, tree) == error.getEndPosition()) {
              found.add(0, new TreePath(getCurrentPath(), tree));
            }
            return super.scan(tree, null);
          }
        }.scan(new TreePath(unit), null);
      }
    }
    return found.isEmpty() ? null : found.get(0);
  }
}
