package dev.lungo.history.session;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.files.Sha256;
import dev.lungo.platform.files.Workspace;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An interceptor that records in the session file what each call changed, which the messages alone
 * do not show.
 */
final class AuditLog implements Interceptor {
  private final Workspace workspace;

  AuditLog(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Records what a call changed: a file, with its hashes, or something beyond this machine. */
  @Override
  public ToolOutput intercept(Invocation invocation, Next next)
      throws ToolException, IOException, InterruptedException {
    ToolOutput output = next.proceed();
    if (output.status() == ToolOutput.Status.OK) {
      for (Effect effect : invocation.action().effects()) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        if (effect instanceof Effect.Edit edit
            && (edit.deletes() || !Arrays.equals(edit.before(), edit.after()))) {
          fields.put("path", workspace.display(edit.path()));
          fields.put("before", edit.before() == null ? null : sha256(edit.before()));
          fields.put("after", edit.deletes() ? null : sha256(edit.after()));
        } else if (effect instanceof Effect.External external && !external.readOnly()) {
          fields.put("target", external.target());
        }
        if (!fields.isEmpty()) {
          fields.put("call", invocation.call().id());
          invocation.turn().transcript().record("change", fields);
        }
      }
    }
    return output;
  }

  private static String sha256(byte[] bytes) {
    return HexFormat.of().formatHex(Sha256.of(bytes));
  }
}
