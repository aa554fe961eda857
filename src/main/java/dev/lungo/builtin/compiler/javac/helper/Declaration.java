package dev.lungo.builtin.compiler.javac.helper;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The header of a type, a member without its body, an import or the package line. Together they are
 * all that other files can depend on, the values of constants included.
 *
 * @param owners the types around it, the outermost first
 * @param tokens with <code>{}</code> in place of a body
 * @param type the name of the type that it declares, or empty
 */
record Declaration(List<String> owners, List<String> tokens, String type) {
  private static final Set<String> TYPE_WORDS = Set.of("class", "interface", "enum");

  /** The declarations of a file, in order. */
  static List<Declaration> allIn(List<String> tokens) {
    List<Declaration> all = new ArrayList<>();
    List<String> owners = new ArrayList<>();
    List<String> open = new ArrayList<>();
    String type = "";
    int depth = 0;
    for (int at = 0; at < tokens.size(); at++) {
      String token = tokens.get(at);
      depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
      if (depth > 0 || !(token.equals(";") || token.equals("{") || token.equals("}"))) {
        type = depth == 0 && beginsType(tokens, at) ? tokens.get(at + 1) : type;
        open.add(token);
        continue;
      }
      if (token.equals("{") && type.isEmpty()) {
        int end = endOfBlock(tokens, at);
        boolean isDefaultValue = at > 0 && tokens.get(at - 1).equals("default");
        open.addAll(isDefaultValue ? tokens.subList(at, end) : List.of("{}"));
        at = end;
      }
      if (!open.isEmpty()) {
        all.add(new Declaration(List.copyOf(owners), List.copyOf(open), type));
      }
      if (!type.isEmpty()) {
        owners.add(type);
      } else if (token.equals("}") && !owners.isEmpty()) {
        owners.remove(owners.size() - 1);
      }
      open.clear();
      type = "";
    }
    return all;
  }

  /** What follows the keyword in an import or a package line; empty for any other declaration. */
  String after(String keyword) {
    int at = tokens.indexOf(keyword);
    List<String> rest = at < 0 ? List.of() : tokens.subList(at + 1, tokens.size());
    return String.join("", rest.contains("static") ? rest.subList(1, rest.size()) : rest);
  }

  /** The names that it declares, and perhaps some that it only uses. */
  Set<String> names() {
    if (!type.isEmpty()) {
      return Set.of(type);
    }
    Set<String> names = new HashSet<>();
    int depth = 0;
    for (int at = 0; at < tokens.size(); at++) {
      String token = tokens.get(at);
      String next = at + 1 < tokens.size() ? tokens.get(at + 1) : ",";
      String previous = at > 0 ? tokens.get(at - 1) : "";
      depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
      if (depth == 0
          && JavaTokens.isWord(token)
          && "(=,{".indexOf(next.charAt(0)) >= 0
          && !Set.of("@", ".", "=", "new", "throws", "<").contains(previous)) {
        names.add(token);
      }
    }
    return names;
  }

  boolean hasBody() {
    return tokens.contains("{}");
  }

  private static boolean beginsType(List<String> tokens, int at) {
    String token = tokens.get(at);
    return at + 2 < tokens.size()
        && (at == 0 || !tokens.get(at - 1).equals("."))
        && JavaTokens.isWord(tokens.get(at + 1))
        && (TYPE_WORDS.contains(token)
            || (token.equals("record") && "(<".indexOf(tokens.get(at + 2).charAt(0)) >= 0));
  }

  private static int endOfBlock(List<String> tokens, int start) {
    int depth = 0;
    for (int at = start; at < tokens.size(); at++) {
      depth += tokens.get(at).equals("{") ? 1 : tokens.get(at).equals("}") ? -1 : 0;
      if (depth == 0) {
        return at;
      }
    }
    return tokens.size();
  }
}
