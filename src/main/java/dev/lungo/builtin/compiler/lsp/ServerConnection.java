package dev.lungo.builtin.compiler.lsp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.ChildProcess;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.DiagnosticCapabilities;
import org.eclipse.lsp4j.DidChangeWatchedFilesCapabilities;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DocumentDiagnosticParams;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.lsp4j.FileChangeType;
import org.eclipse.lsp4j.FileEvent;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.PublishDiagnosticsCapabilities;
import org.eclipse.lsp4j.TextDocumentClientCapabilities;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.jsonrpc.Endpoint;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.jspecify.annotations.Nullable;

/**
 * The Language Server Protocol with one running server. No answer is ever about an older text: it
 * is either requested after the text was sent, or published with that text's version.
 */
final class ServerConnection implements AutoCloseable {
  private static final String TSSERVER_REQUEST = "typescript.tsserverRequest";

  private final ServedLanguage language;
  private final ServerProgram program;
  private final ServerChannel channel;
  private final Map<Path, OpenFile> open = new ConcurrentHashMap<>();

  /** The open files whose published diagnostics are older than a change to another file. */
  private final Set<Path> outdated = new HashSet<>();

  /** Completes when the server says that it gives diagnostics on request. */
  private final CompletableFuture<Boolean> answersRequests = new CompletableFuture<>();

  /** What rust-analyzer says of the project once it has loaded. Each reload has a new future. */
  private volatile CompletableFuture<JsonNode> loaded = new CompletableFuture<>();

  private final AtomicInteger loads = new AtomicInteger();
  private boolean wrapsTsserver;
  private int version;

  private record OpenFile(String text, int version, CompletableFuture<JsonNode> published) {}

  ServerConnection(ServedLanguage language, ServerProgram program, ChildProcess child) {
    this.language = language;
    this.program = program;
    channel = new ServerChannel(child, new Client());
  }

  /** Greets the server, which then starts to load the project. */
  @SuppressWarnings("deprecation") // Some servers read only the older field for the root.
  void initialize(Path root) throws IOException, InterruptedException {
    var document = new TextDocumentClientCapabilities();
    document.setDiagnostic(new DiagnosticCapabilities(true));
    document.setPublishDiagnostics(new PublishDiagnosticsCapabilities());
    document.getPublishDiagnostics().setVersionSupport(true);
    var workspace = new WorkspaceClientCapabilities();
    workspace.setConfiguration(true);
    workspace.setDidChangeWatchedFiles(new DidChangeWatchedFilesCapabilities(true));
    var greeting = new InitializeParams();
    greeting.setCapabilities(
        new ClientCapabilities(workspace, document, Map.of("serverStatusNotification", true)));
    greeting.setRootUri(uri(root));
    greeting.setWorkspaceFolders(List.of(new WorkspaceFolder(uri(root), "project")));
    greeting.setInitializationOptions(program.options());
    JsonNode offered = channel.request("initialize", greeting).path("capabilities");
    if (offered.hasNonNull("diagnosticProvider")) {
      answersRequests.complete(true);
    }
    wrapsTsserver =
        offered
            .at("/executeCommandProvider/commands")
            .valueStream()
            .anyMatch(command -> command.asText().equals(TSSERVER_REQUEST));
    channel.send("initialized", Map.of());
  }

  ServerProgram program() {
    return program;
  }

  Set<Path> openFiles() {
    return Set.copyOf(open.keySet());
  }

  /** Says that a file has been created or changed on disk. */
  void saved(Path file, FileChangeType how) {
    var event = new FileEvent(uri(file), how);
    channel.send(
        "workspace/didChangeWatchedFiles", new DidChangeWatchedFilesParams(List.of(event)));
    outdateAllBut(file);
  }

  /** Makes the server see this text in place of the disk. Null lets it read the disk again. */
  void show(Path file, @Nullable String text) {
    OpenFile earlier = open.get(file);
    if (text == null) {
      if (open.remove(file) != null) {
        channel.send("textDocument/didClose", new DidCloseTextDocumentParams(identifier(file)));
        outdateAllBut(file);
      }
    } else if (earlier == null) {
      var item = new TextDocumentItem(uri(file), language.idOf(file), next(file, text), text);
      channel.send("textDocument/didOpen", new DidOpenTextDocumentParams(item));
    } else if (!earlier.text().equals(text)) {
      change(file, text, false);
      outdateAllBut(file);
    }
  }

  /**
   * The errors of those of the files that are open. A file is left out if the server refuses it, as
   * gopls does with one that belongs to no package that it could load.
   */
  Map<Path, List<ServerDiagnostic>> errors(Collection<Path> files)
      throws IOException, InterruptedException {
    if (language instanceof RustLanguage) {
      JsonNode status = channel.await(loaded);
      if (!status.path("health").asText().equals("ok")) { // A crate or a build script is missing.
        throw new IOException("it could not load the project: " + status.path("message").asText());
      }
    }
    int load = loads.get();
    List<Path> shown = files.stream().filter(open::containsKey).toList();
    for (Path file : shown) {
      if (outdated.remove(file) && !wrapsTsserver && !answersRequests.isDone()) {
        change(file, opened(file).text(), true);
      }
    }
    Map<Path, List<ServerDiagnostic>> errors = new LinkedHashMap<>();
    for (Path file : shown) {
      try {
        errors.put(file, wrapsTsserver ? askTsserver(file) : ask(file));
      } catch (IOException failed) {
        if (!(failed.getCause() instanceof ResponseErrorException)) {
          throw failed;
        }
      }
    }
    return load == loads.get() ? errors : errors(files);
  }

  private void outdateAllBut(Path changed) {
    open.keySet().stream().filter(file -> !file.equals(changed)).forEach(outdated::add);
  }

  /** Without {@code rebuild}, clangd keeps what it knows of the file's headers. */
  private void change(Path file, String text, boolean rebuild) {
    channel.send(
        "textDocument/didChange",
        Map.of(
            "textDocument", Map.of("uri", uri(file), "version", next(file, text)),
            "contentChanges", List.of(Map.of("text", text)),
            "forceRebuild", rebuild));
  }

  private int next(Path file, String text) {
    open.put(file, new OpenFile(text, ++version, new CompletableFuture<>()));
    return version;
  }

  private OpenFile opened(Path file) {
    return Objects.requireNonNull(open.get(file));
  }

  private List<ServerDiagnostic> ask(Path file) throws IOException, InterruptedException {
    CompletableFuture<JsonNode> published = opened(file).published();
    channel.await(CompletableFuture.anyOf(answersRequests, published));
    JsonNode diagnostics =
        answersRequests.isDone()
            ? channel
                .request("textDocument/diagnostic", new DocumentDiagnosticParams(identifier(file)))
                .path("items")
            : published.join();
    return diagnostics
        .valueStream()
        .filter(each -> each.path("severity").asInt() == 1)
        .map(
            each ->
                new ServerDiagnostic(
                    each.at("/range/start/line").asInt() + 1,
                    each.path("source").asText(),
                    each.path("code").asText(""),
                    // Pyright indents with no-break spaces.
                    each.path("message").asText().replace('\u00a0', ' ')))
        .toList();
  }

  /** typescript-language-server publishes without versions, but passes requests on to tsserver. */
  private List<ServerDiagnostic> askTsserver(Path file) throws IOException, InterruptedException {
    List<ServerDiagnostic> errors = new ArrayList<>();
    for (String kind : List.of("syntacticDiagnosticsSync", "semanticDiagnosticsSync")) {
      var command =
          new ExecuteCommandParams(TSSERVER_REQUEST, List.of(kind, Map.of("file", uri(file))));
      for (JsonNode each : channel.request("workspace/executeCommand", command).path("body")) {
        if (each.path("category").asText().equals("error")) {
          int line = each.at("/start/line").asInt();
          errors.add(
              new ServerDiagnostic(
                  line, "", each.path("code").asText(), each.path("text").asText()));
        }
      }
    }
    return errors;
  }

  private static TextDocumentIdentifier identifier(Path file) {
    return new TextDocumentIdentifier(uri(file));
  }

  private static String uri(Path path) {
    return path.toUri().toASCIIString().replaceFirst("/$", "");
  }

  @Override
  public void close() {
    channel.close();
  }

  /** Gets what the server sends unasked. A request to change or to show something has no effect. */
  private final class Client implements Endpoint {
    @Override
    public CompletableFuture<?> request(String method, Object parameters) {
      Object answer = null;
      if (method.equals("workspace/configuration")) {
        answer = Collections.nCopies(parse(parameters).path("items").size(), program.options());
      } else if (method.equals("client/registerCapability")
          && parse(parameters).findValuesAsText("method").contains("textDocument/diagnostic")) {
        answersRequests.complete(true);
      }
      return CompletableFuture.completedFuture(answer);
    }

    @Override
    public void notify(String method, Object parameters) {
      if (method.equals("textDocument/publishDiagnostics") && !answersRequests.isDone()) {
        JsonNode given = parse(parameters);
        OpenFile file = open.get(Path.of(URI.create(given.path("uri").asText())));
        if (file != null && file.version() == given.path("version").asInt()) {
          file.published().complete(given.path("diagnostics"));
        }
      } else if (method.equals("experimental/serverStatus")) {
        JsonNode status = parse(parameters);
        loads.incrementAndGet();
        loaded = loaded.isDone() ? new CompletableFuture<>() : loaded;
        if (status.path("quiescent").asBoolean()) {
          loaded.complete(status);
        }
      }
    }

    private static JsonNode parse(Object parameters) {
      try {
        return Json.parse(String.valueOf(parameters));
      } catch (IOException malformed) {
        return Json.object();
      }
    }
  }
}
