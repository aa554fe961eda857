package dev.lungo.builtin.compiler.javac.helper;

import dev.lungo.platform.files.TextFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is remembered about one version of a source file, to find out what depends on what. */
final class JavaSource {
  final Path path;
  final String packageName;

  /** The simple names of its top-level types. */
  final List<String> types = new ArrayList<>();

  /** Its imports, such as {@code java.util.List} or {@code java.util.*}. */
  final List<String> imports = new ArrayList<>();

  /** Each type that it declares, nested ones too, with the words of its header. */
  final Map<String, Set<String>> headers = new HashMap<>();

  /** A hash of the whole text. */
  final long content;

  /** A hash of its {@link Declaration}s. While that stays the same, no other file is affected. */
  final long outline;

  /** Whether javac itself would read other code, as with a byte order mark or a wrong encoding. */
  final boolean isMisread;

  private final Charset encoding;
  private final @Nullable String unsaved;

  /** The sorted hashes of its words. A collision only causes needless work. */
  private final int[] words;

  /** {@code unsaved} is a text to use in place of the file's own. */
  JavaSource(Path path, Charset encoding, @Nullable String unsaved) throws IOException {
    this.path = path;
    this.encoding = encoding;
    this.unsaved = unsaved;
    String exact = exactText();
    String text = readable(exact);
    List<String> tokens = JavaTokens.of(text);
    isMisread = !text.equals(exact) && !tokens.equals(JavaTokens.of(exact));
    String declaredPackage = "";
    long declarations = 0;
    for (Declaration declaration : Declaration.allIn(tokens)) {
      declarations = hash(declarations, declaration.owners() + " " + declaration.tokens());
      if (!declaration.type().isEmpty()) {
        headers.put(declaration.type(), Set.copyOf(declaration.tokens()));
        if (declaration.owners().isEmpty()) {
          types.add(declaration.type());
        }
      } else if (declaration.tokens().contains("import")) {
        imports.add(declaration.after("import").intern());
      } else if (declaration.tokens().contains("package")) {
        declaredPackage = declaration.after("package");
      }
    }
    packageName = declaredPackage;
    content = hash(0, text);
    outline = isModuleInfo() ? content : declarations;
    Set<String> distinct = new HashSet<>(tokens);
    words =
        distinct.stream().filter(JavaTokens::isWord).mapToInt(String::hashCode).sorted().toArray();
  }

  /** The code as it was meant, which is also how the model and an edit see it. */
  String text() throws IOException {
    return readable(exactText());
  }

  private String readable(String exact) throws IOException {
    boolean garbled = exact.startsWith("\uFEFF") || exact.contains("\uFFFD");
    return garbled && unsaved == null ? TextFile.decode(Files.readAllBytes(path)) : exact;
  }

  private String exactText() throws IOException {
    return unsaved != null ? unsaved : new String(Files.readAllBytes(path), encoding);
  }

  /** The file's name without {@code .java}. */
  String name() {
    String name = path.getFileName().toString();
    return name.substring(0, name.length() - ".java".length());
  }

  boolean isModuleInfo() {
    return name().equals("module-info");
  }

  boolean mentions(String word) {
    return Arrays.binarySearch(words, word.hashCode()) >= 0;
  }

  boolean mentionsAny(Collection<String> names) {
    for (String name : names) {
      if (mentions(name)) {
        return true;
      }
    }
    return false;
  }

  /** Continues an FNV-1a hash. {@link String#hashCode} would miss an edit from "Aa" to "BB". */
  static long hash(long start, String text) {
    long hash = start ^ 0xcbf29ce484222325L;
    for (int at = 0; at < text.length(); at++) {
      hash = (hash ^ text.charAt(at)) * 0x100000001b3L;
    }
    return hash;
  }
}
