package dev.lungo.extension.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Turn;
import dev.lungo.extension.mcp.Mcp;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.net.UrlPattern;
import dev.lungo.platform.text.NamedVariables;
import dev.lungo.platform.text.PlainText;
import dev.lungo.provider.Providers;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Call;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Runs hooks of the types {@code http} and {@code mcp_tool}. The reply counts as a command's
 * output.
 */
record RemoteHooks(Settings settings, Providers providers, Mcp mcp) {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}|\\$(\\w+)");
  private static final int MAX_REPLY_BYTES = 1 << 20;

  /** Posts the event. A redirect is not followed, since the headers may hold a token. */
  String post(HookDefinition hook, ObjectNode input, Turn turn) throws IOException {
    String url = hook.text("url");
    if (!settings.values(Hooks.ALLOWED_URLS).isEmpty()
        && settings.get(Hooks.ALLOWED_URLS).stream()
            .noneMatch(pattern -> url.matches(UrlPattern.toRegex(pattern.text())))) {
      throw new IOException("allowedHttpHookUrls does not list its URL.");
    }
    Request.Builder request = new Request.Builder();
    try {
      request
          .url(url)
          .post(
              RequestBody.create(
                  Json.write(input).getBytes(UTF_8), MediaType.get("application/json")));
      Json.texts(hook.handler().path("headers"))
          .forEach((name, value) -> request.header(name, header(hook, value)));
    } catch (IllegalArgumentException invalid) {
      throw new IOException("its URL or one of its headers is not valid.", invalid);
    }
    Call call =
        providers
            .httpClient()
            .newBuilder()
            .followRedirects(false)
            .readTimeout(Duration.ZERO)
            .build()
            .newCall(request.build());
    try (Cancellation.Registration unused = turn.cancellation().onCancel(call::cancel);
        Response response = call.execute()) {
      String body = response.peekBody(MAX_REPLY_BYTES).string();
      if (!response.isSuccessful()
          || (!body.isBlank() && HookDispatcher.json(body).isMissingNode())) {
        throw new IOException(
            "the server answered " + response.code() + " " + PlainText.line(body, 200));
      }
      return body;
    }
  }

  String callTool(HookDefinition hook, ObjectNode input, Turn turn)
      throws IOException, InterruptedException {
    JsonNode arguments = hook.handler().path("input");
    JsonNode filled = arguments.isObject() ? fill(arguments, input) : Json.object();
    return turn.cancellation()
        .interruptibly(() -> mcp.call(hook.text("server"), hook.text("tool"), filled));
  }

  /** Only the variables that the hook lists in {@code allowedEnvVars} have a value. */
  private String header(HookDefinition hook, String value) {
    List<String> allowed = new ArrayList<>();
    hook.handler().path("allowedEnvVars").forEach(name -> allowed.add(name.asText()));
    if (!settings.values(Hooks.ALLOWED_VARIABLES).isEmpty()) {
      allowed.retainAll(
          settings.get(Hooks.ALLOWED_VARIABLES).stream().map(SettingValue::text).toList());
    }
    return VARIABLE
        .matcher(value)
        .replaceAll(
            use -> {
              String name = use.group(use.group(1) == null ? 2 : 1);
              return Matcher.quoteReplacement(
                  allowed.contains(name) ? settings.environment().getOrDefault(name, "") : "");
            });
  }

  /** Replaces each {@code ${tool_input.file_path}} and the like with that field of the event. */
  private static JsonNode fill(JsonNode template, ObjectNode input) {
    Function<String, @Nullable String> field =
        path -> {
          JsonNode value = input.at("/" + path.replace('.', '/'));
          return value.isContainerNode() ? Json.write(value) : value.asText("");
        };
    return Json.mapTexts(template, text -> NamedVariables.fill(text, field));
  }
}
