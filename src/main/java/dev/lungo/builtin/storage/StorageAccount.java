package dev.lungo.builtin.storage;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The storage settings. What is empty comes from the standard AWS variables and files.
 *
 * @param buckets the only ones that the model may use; the first is the default
 */
record StorageAccount(
    List<String> buckets,
    String endpoint,
    String region,
    String profile,
    Map<String, String> environment,
    Path home) {}
