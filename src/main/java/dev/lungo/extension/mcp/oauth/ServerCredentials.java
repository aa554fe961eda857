package dev.lungo.extension.mcp.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.net.http.HttpHeaders;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The credentials for a remote server: its configured headers and an OAuth token. Tokens are saved
 * under the server's address, never its name, so that a project cannot get them by reusing the
 * name. The file is read for each request, since any lungo process may renew the token.
 */
public final class ServerCredentials {
  /** The grant with which a client logs in on its own behalf, with no user. */
  static final String CLIENT_CREDENTIALS = "client_credentials";

  private static final int VERSION = 1;
  private static final String AUTHORIZATION = "Authorization";
  private static final Duration EXPIRY_MARGIN = Duration.ofSeconds(30);

  private final RemoteServer server;
  private final Path file;

  public ServerCredentials(RemoteServer server) {
    this.server = server;
    UUID hash = UUID.nameUUIDFromBytes(server.url().toString().getBytes(UTF_8));
    this.file = server.logins().resolve(hash.toString().replace("-", "") + ".json");
  }

  /** Returns the tokens of each login in the folder, keyed by field name. */
  public static List<Map<String, String>> savedTokens(Path logins) {
    List<Map<String, String>> tokens = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(logins, "*.json")) {
      for (Path login : files) {
        tokens.add(tokensIn(login));
      }
    } catch (IOException none) {
      // The user has not logged in to any server.
    }
    return tokens;
  }

  private static Map<String, String> tokensIn(Path login) {
    try {
      JsonNode saved = Json.parse(Files.readString(login));
      Map<String, String> tokens = Json.texts(saved);
      tokens.putAll(Json.texts(saved.path("client")));
      tokens.keySet().retainAll(List.of("access_token", "refresh_token", "client_secret"));
      return tokens;
    } catch (IOException damaged) {
      return Map.of(); // A token that cannot be read was not sent either.
    }
  }

  public Map<String, String> headers() {
    Map<String, String> headers = new HashMap<>(server.headers());
    if (!server.headers().containsKey(AUTHORIZATION)) {
      ObjectNode saved = read();
      long expires = saved.path("expires").asLong(Long.MAX_VALUE);
      if (expires < Instant.now().plus(EXPIRY_MARGIN).getEpochSecond() && renew(bearer(saved))) {
        saved = read();
      }
      if (saved.has("access_token")) {
        headers.put(AUTHORIZATION, bearer(saved));
      }
    }
    return headers;
  }

  /** Handles a request that the server refused. Returns whether there is a new token to try. */
  public boolean recover(HttpHeaders sent, int status, HttpHeaders answered) {
    if (server.headers().containsKey(AUTHORIZATION)) {
      return false;
    } else if (status == 401 && renew(sent.firstValue(AUTHORIZATION).orElse(""))) {
      return true;
    }
    // The next login asks for the scope that this request lacked.
    String challenge = String.join(", ", answered.allValues("WWW-Authenticate"));
    return !challenge.isEmpty()
        && change(
            saved -> {
              write(saved.put("challenge", challenge));
              return false;
            });
  }

  /** Reads the saved login. It is empty if the file is damaged, newer, or another server's. */
  ObjectNode read() {
    try {
      if (Json.parse(Files.readString(file)) instanceof ObjectNode saved
          && saved.path("version").asInt() == VERSION
          && saved.path("url").asText().equals(server.url().toString())) {
        return saved;
      }
    } catch (IOException none) {
      // The server will ask for a login.
    }
    return Json.object();
  }

  /** Saves a login with the tokens of a token endpoint's answer. */
  void save(ObjectNode login, JsonNode tokens) throws IOException, InterruptedException {
    locked(
        saved -> {
          write(login, tokens);
          return true;
        });
  }

  private void write(ObjectNode login, JsonNode tokens) throws IOException {
    String access = tokens.path("access_token").asText();
    if (!access.matches("[!-~]+")) {
      throw new IOException("the answer holds no usable access token");
    }
    login.put("access_token", access).remove(List.of("expires", "challenge"));
    if (tokens.hasNonNull("refresh_token")) {
      login.set("refresh_token", tokens.path("refresh_token"));
    }
    if (tokens.path("expires_in").asLong() > 0) {
      login.put("expires", Instant.now().getEpochSecond() + tokens.path("expires_in").asLong());
    }
    write(login);
  }

  public boolean forget() throws IOException {
    boolean had = read().has("access_token");
    Files.deleteIfExists(file);
    return had;
  }

  /** Refreshes the token if it is still {@code stale}. Returns whether there is now a newer one. */
  private boolean renew(String stale) {
    return read().has("access_token")
        && change(saved -> !bearer(saved).equals(stale) || refresh(saved));
  }

  private boolean refresh(ObjectNode saved) throws IOException, InterruptedException {
    Map<String, String> grant;
    if (saved.path("grant").asText().equals(CLIENT_CREDENTIALS)) {
      grant = Map.of("grant_type", CLIENT_CREDENTIALS, "scope", saved.path("scope").asText());
    } else if (saved.has("refresh_token")) {
      grant =
          Map.of(
              "grant_type", "refresh_token", "refresh_token", saved.path("refresh_token").asText());
    } else {
      return false;
    }
    OAuthHttp.Answer answer = new OAuthHttp(server).requestTokens(saved, grant);
    if (answer.isOk()) {
      write(saved, answer.json());
    } else if (answer.json().path("error").asText().equals("invalid_grant")) {
      write(saved.without("refresh_token"));
    }
    return answer.isOk();
  }

  /** Like {@link #locked}, but returns false if the change fails. */
  private boolean change(Change change) {
    try {
      return locked(change);
    } catch (IOException failure) {
      return false;
    } catch (InterruptedException cancelled) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /**
   * Changes the saved login under a file lock. A refresh token works only once, and a late refusal
   * must not overwrite a newer login.
   */
  private boolean locked(Change change) throws IOException, InterruptedException {
    try (FileChannel lock =
        FileChannel.open(
            PrivateFiles.folder(server.logins()).resolve(file.getFileName() + ".lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      while (!tryLock(lock)) {
        Thread.sleep(20);
      }
      return change.apply(read());
    }
  }

  private static boolean tryLock(FileChannel lock) throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  private void write(ObjectNode login) throws IOException {
    PrivateFiles.write(
        file, Json.write(login.put("version", VERSION).put("url", server.url().toString())));
  }

  private static String bearer(JsonNode saved) {
    return "Bearer " + saved.path("access_token").asText();
  }

  private interface Change {
    boolean apply(ObjectNode saved) throws IOException, InterruptedException;
  }
}
