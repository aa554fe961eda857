package dev.lungo.history.receipt;

import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.TestCounts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Turns a receipt into plain maps and lists, which the session file stores as its record. */
final class ReceiptFields {
  private ReceiptFields() {}

  static Map<String, ?> of(Receipt receipt) {
    Map<String, Object> fields = new LinkedHashMap<>();
    List<Map<String, ?>> files = new ArrayList<>();
    for (Receipt.Change change : receipt.changes()) {
      files.add(
          Map.of(
              "path", change.path(),
              "kind", change.kind().name().toLowerCase(Locale.ROOT),
              "added", change.added(),
              "removed", change.removed(),
              "byShell", change.byShell()));
    }
    fields.put("changes", files);
    Receipt.Check check = receipt.lastCheck();
    if (check != null) {
      fields.put("check", check.command());
      fields.put("stale", check.stale());
      if (check.exitCode() != null) {
        fields.put("exitCode", check.exitCode());
      }
      TestCounts tests = check.tests();
      if (tests != null) {
        fields.put(
            "tests",
            Map.of("run", tests.run(), "failed", tests.failed(), "skipped", tests.skipped()));
      }
    }
    Receipt.HeadMove head = receipt.head();
    if (head != null) {
      fields.put("branch", head.toBranch());
      fields.put("commits", head.commits().stream().map(Receipt.Commit::id).toList());
    }
    if (!receipt.refused().isEmpty()) {
      fields.put("refused", receipt.refused());
    }
    fields.put("warnings", receipt.warnings());
    fields.put("jobs", receipt.jobs());
    return fields;
  }
}
