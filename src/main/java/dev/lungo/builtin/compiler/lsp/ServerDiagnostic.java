package dev.lungo.builtin.compiler.lsp;

/**
 * An error as a language server gives it.
 *
 * @param line from 1
 * @param source which part of the server found it, or empty
 * @param code the server's name or number for the kind of error, or empty
 */
record ServerDiagnostic(int line, String source, String code, String message) {}
