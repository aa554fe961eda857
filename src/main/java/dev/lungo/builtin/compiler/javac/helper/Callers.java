package dev.lungo.builtin.compiler.javac.helper;

import dev.lungo.builtin.compiler.errors.SourceChange;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Picks the files that a change may break, by the names that they mention. javac then decides. A
 * change inside method bodies has none.
 */
final class Callers {
  private static final int MAX_FILES = 200;

  /** The types whose declarations changed. */
  private final Set<String> types = new HashSet<>();

  private final Set<String> removed = new HashSet<>();
  private final Set<String> added = new HashSet<>();

  /** Whether a file can break that names no changed member, as one that implements a type does. */
  private boolean breaksAnyUser;

  private boolean abstractMethodChanged;
  private boolean moduleChanged;

  /** With {@code processed}, an annotation processor may derive members from any declaration. */
  Callers(List<SourceChange> changes, boolean processed) {
    for (SourceChange change : changes) {
      moduleChanged |= change.file().endsWith("module-info.java");
      Map<String, Declaration> before = declarations(change.before());
      Map<String, Declaration> after = declarations(change.after());
      before.forEach((key, old) -> note(after.containsKey(key), old, removed, processed));
      after.forEach((key, now) -> note(before.containsKey(key), now, added, processed));
    }
  }

  boolean isEmpty() {
    return types.isEmpty() && !moduleChanged;
  }

  /** The likely callers among some sources. If there are too many, the likeliest are taken. */
  List<JavaSource> among(Collection<JavaSource> sources) throws IOException {
    Set<String> family = withSubtypes(sources);
    List<JavaSource> users = sources.stream().filter(file -> file.mentionsAny(family)).toList();
    Set<JavaSource> callers = new LinkedHashSet<>();
    for (JavaSource user : users) {
      if (user.mentionsAny(removed) || user.mentionsAny(added)) {
        callers.add(user);
      }
    }
    if (breaksAnyUser) {
      callers.addAll(users);
    }
    // In order.customer().name(), or with a lambda, a file uses a type that it does not name.
    Set<String> intermediaries = new HashSet<>();
    Set<String> members = new HashSet<>(removed);
    for (JavaSource user : users.subList(0, Math.min(users.size(), MAX_FILES))) {
      intermediaries.addAll(user.headers.keySet());
      if (abstractMethodChanged) {
        for (Declaration declaration : Declaration.allIn(JavaTokens.of(user.text()))) {
          if (!declaration.owners().isEmpty()
              && !Collections.disjoint(declaration.tokens(), family)) {
            members.addAll(declaration.names());
          }
        }
      }
    }
    for (JavaSource source : sources) {
      if (source.mentionsAny(members) && source.mentionsAny(intermediaries)) {
        callers.add(source);
      }
    }
    if (moduleChanged) {
      callers.addAll(sources);
    }
    return callers.stream().limit(MAX_FILES).toList();
  }

  private void note(boolean unchanged, Declaration declaration, Set<String> to, boolean processed) {
    List<String> tokens = declaration.tokens();
    boolean isType = !declaration.type().isEmpty();
    boolean isConstructor = !Collections.disjoint(declaration.names(), declaration.owners());
    if (unchanged || (tokens.contains("private") && !processed && !isType && !isConstructor)) {
      return;
    }
    types.addAll(declaration.owners());
    if (isType) {
      types.add(declaration.type());
    }
    to.addAll(declaration.names());
    boolean isBare = !declaration.hasBody() && !tokens.contains("=");
    breaksAnyUser |= isBare || processed;
    abstractMethodChanged |= processed || (isBare && tokens.contains("("));
  }

  private Set<String> withSubtypes(Collection<JavaSource> sources) {
    Set<String> family = new HashSet<>(types);
    for (int size = 0; size != family.size(); ) {
      size = family.size();
      for (JavaSource source : sources) {
        source.headers.forEach(
            (type, header) -> {
              if (!Collections.disjoint(family, header)) {
                family.add(type);
              }
            });
      }
    }
    return family;
  }

  /** The types and members of a text, by a key that also says what their names stand for. */
  private static Map<String, Declaration> declarations(@Nullable String text) {
    Map<String, String> imported = new HashMap<>();
    Map<String, Declaration> found = new HashMap<>();
    String packageName = "";
    for (Declaration declaration : Declaration.allIn(JavaTokens.of(text == null ? "" : text))) {
      List<String> tokens = declaration.tokens();
      if (tokens.contains("package")) {
        packageName = declaration.after("package");
      } else if (tokens.contains("import")) {
        imported.put(tokens.get(tokens.size() - 1), declaration.after("import"));
      } else {
        List<String> meant =
            tokens.stream().map(word -> imported.getOrDefault(word, word)).toList();
        found.put(packageName + declaration.owners() + meant, declaration);
      }
    }
    return found;
  }
}
