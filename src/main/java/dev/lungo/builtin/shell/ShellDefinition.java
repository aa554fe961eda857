package dev.lungo.builtin.shell;

import dev.lungo.platform.process.Shell;

/**
 * A variable or a function of a shell.
 *
 * @param text a plain variable's value; for an array or a function, the code that declares it
 */
record ShellDefinition(Kind kind, String name, String text) {
  enum Kind {
    VARIABLE,
    EXPORTED,
    ARRAY,
    FUNCTION,
    UNSET_VARIABLE,
    UNSET_FUNCTION
  }

  /** A variable and a function may have the same name, but never the same key. */
  String key() {
    return isFunction() ? functionKey(name) : name;
  }

  static String functionKey(String name) {
    return name + "()";
  }

  boolean isFunction() {
    return kind == Kind.FUNCTION || kind == Kind.UNSET_FUNCTION;
  }

  ShellDefinition unset() {
    return new ShellDefinition(isFunction() ? Kind.UNSET_FUNCTION : Kind.UNSET_VARIABLE, name, "");
  }

  /** A line of bash that brings this definition about. */
  String code() {
    return switch (kind) {
      case VARIABLE -> "unset -v " + name + "; " + name + "=" + Shell.quote(text) + "\n";
      case EXPORTED -> "export " + name + "=" + Shell.quote(text) + "\n";
      case ARRAY, FUNCTION -> "eval " + Shell.quote(text) + "\n";
      case UNSET_VARIABLE -> "unset -v " + name + "\n";
      case UNSET_FUNCTION -> "unset -f " + Shell.quote(name) + "\n";
    };
  }
}
