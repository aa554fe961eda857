package dev.lungo.builtin.compiler.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A server for which a line {@code name()} is an error unless some file has {@code def name(}. It
 * reads the disk only when it starts. Its arguments are a way to behave, and a file for its pid.
 */
final class FakeLanguageServer {
  private final Map<String, String> texts = new HashMap<>();
  private final String manner;
  private int requests;

  private FakeLanguageServer(String manner) {
    this.manner = manner;
  }

  public static void main(String[] arguments) throws Exception {
    Files.writeString(Path.of(arguments[1]), ProcessHandle.current().pid() + "\n", CREATE, APPEND);
    var server = new FakeLanguageServer(arguments[0]);
    try (Stream<Path> files = Files.walk(Path.of("").toAbsolutePath())) {
      for (Path file : files.filter(each -> each.toString().endsWith(".py")).toList()) {
        server.texts.put(file.toUri().toASCIIString(), Files.readString(file));
      }
    }
    StringBuilder header = new StringBuilder();
    for (int next = System.in.read(); next >= 0; next = System.in.read()) {
      if (header.append((char) next).toString().endsWith("\r\n\r\n")) {
        int length = Integer.parseInt(header.toString().replaceAll("\\D", ""));
        server.handle(Json.parse(new String(System.in.readNBytes(length), UTF_8)));
        header.setLength(0);
      }
    }
  }

  private void handle(JsonNode message) throws Exception {
    JsonNode id = message.path("id");
    JsonNode document = message.at("/params/textDocument");
    String uri = document.path("uri").asText();
    switch (message.path("method").asText()) {
      case "initialize" -> {
        var offered = manner.matches("push|register") ? Map.of() : Map.of("diagnosticProvider", 1);
        send(Map.of("id", id, "result", Map.of("capabilities", offered)));
      }
      case "initialized" -> {
        if (manner.equals("register")) {
          var wanted = List.of(Map.of("method", "textDocument/diagnostic"));
          send(
              Map.of(
                  "id",
                  1,
                  "method",
                  "client/registerCapability",
                  "params",
                  Map.of("registrations", wanted)));
        }
      }
      case "textDocument/didOpen", "textDocument/didChange" -> {
        texts.put(uri, message.findValue("text").asText());
        if (manner.equals("push")) {
          int version = document.path("version").asInt();
          publish(Map.of("uri", uri, "diagnostics", List.of(error(0, "stale"))));
          publish(
              Map.of(
                  "uri", uri, "version", version - 1, "diagnostics", List.of(error(0, "stale"))));
          publish(Map.of("uri", uri, "version", version, "diagnostics", errors(uri)));
        }
      }
      case "textDocument/diagnostic" -> answer(id, uri);
      default -> {}
    }
  }

  private void answer(JsonNode id, String uri) throws Exception {
    switch (manner) {
      case "crash" -> System.exit(1);
      case "hang" -> Thread.sleep(Long.MAX_VALUE);
      case "huge" -> System.out.print("Content-Length: 2000000000\r\n\r\n");
      case "garbage" -> System.out.print("Content-Length: 3\r\n\r\n<p>");
      case "flood" -> {
        while (!System.out.checkError()) {
          send(
              Map.of(
                  "method", "window/logMessage", "params", Map.of("message", "x".repeat(1 << 20))));
        }
      }
      default -> {
        if (manner.equals("cancel") && requests++ % 2 == 0) {
          send(Map.of("id", id, "error", Map.of("code", -32801, "message", "content modified")));
        } else if (uri.endsWith("stray.py")) {
          send(Map.of("id", id, "error", Map.of("code", 0, "message", "no package for it")));
        } else {
          send(Map.of("id", id, "result", Map.of("items", errors(uri))));
        }
      }
    }
    System.out.flush();
  }

  private List<Object> errors(String uri) {
    List<Object> errors = new ArrayList<>();
    List<String> lines = texts.get(uri).lines().toList();
    for (int at = 0; at < lines.size(); at++) {
      String name = lines.get(at).replace("()", "");
      if (lines.get(at).matches("\\w+\\(\\)")
          && texts.values().stream().noneMatch(text -> text.contains("def " + name + "("))) {
        errors.add(error(at, "unknown " + name));
      }
    }
    return errors;
  }

  private static Object error(int line, String message) {
    return Map.of(
        "severity", 1, "message", message, "range", Map.of("start", Map.of("line", line)));
  }

  private static void publish(Map<String, Object> diagnostics) throws IOException {
    send(Map.of("method", "textDocument/publishDiagnostics", "params", diagnostics));
  }

  private static void send(Map<String, Object> fields) throws IOException {
    Map<String, Object> message = new HashMap<>(fields);
    message.put("jsonrpc", "2.0");
    byte[] bytes = new ObjectMapper().writeValueAsBytes(message);
    System.out.print("Content-Length: " + bytes.length + "\r\n\r\n");
    System.out.write(bytes);
    System.out.flush();
  }
}
