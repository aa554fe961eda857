package dev.lungo.platform.syntax;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A language that {@link Parsers} can parse. Using this enum loads no native code. */
public enum Grammar {
  BASH("sh bash", "shell zsh"),
  JAVA("java", ""),
  KOTLIN("kt kts", "kotlin"),
  PYTHON("py pyi", "python python3"),
  JAVASCRIPT("js mjs cjs jsx", "javascript node"),
  TYPESCRIPT("ts mts cts", "typescript"),
  TSX("tsx", ""),
  GO("go", "golang"),
  RUST("rs", "rust"),
  C("c", ""),
  /** Also used for {@code .h} files, which may be C or C++. The C++ grammar parses nearly all C. */
  CPP("cpp cc cxx h hpp hh hxx", "c++"),
  C_SHARP("cs", "csharp c#");

  private final String extensions;
  private final String otherNames;

  Grammar(String extensions, String otherNames) {
    this.extensions = extensions;
    this.otherNames = otherNames;
  }

  /** The language of a file, by the extension of its name or path. */
  public static Optional<Grammar> ofFile(String name) {
    int dot = name.lastIndexOf('.');
    return dot < 0 ? Optional.empty() : find(name.substring(dot + 1), false);
  }

  /** The language of a Markdown code block, by the text after its opening fence. */
  public static Optional<Grammar> ofFence(String info) {
    return find(info.strip().split("[\\s,{:]", 2)[0], true);
  }

  private static Optional<Grammar> find(String name, boolean byAnyName) {
    String wanted = name.toLowerCase(Locale.ROOT);
    for (Grammar grammar : values()) {
      if (lists(grammar.extensions, wanted) || (byAnyName && lists(grammar.otherNames, wanted))) {
        return Optional.of(grammar);
      }
    }
    return Optional.empty();
  }

  private static boolean lists(String names, String name) {
    return !name.isEmpty() && List.of(names.split(" ")).contains(name);
  }
}
