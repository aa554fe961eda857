package dev.lungo.builtin.storage;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import javax.net.ssl.HttpsURLConnection;
import okhttp3.OkHttpClient;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/**
 * Finds credentials, region and endpoint as AWS's own tools do. The SDK's default chain would read
 * the process's environment instead of the agent's, and ask the instance metadata service.
 */
final class S3Connection {
  private static final int TIMEOUT_MILLIS = 30_000;

  private final StorageAccount account;
  private final String profile;
  private final ProfileFile profiles;

  private S3Connection(StorageAccount account) {
    this.account = account;
    profile = first(account.profile(), variable("AWS_PROFILE"), "default");
    ProfileFile.Aggregator files = ProfileFile.aggregator();
    add(files, "AWS_SHARED_CREDENTIALS_FILE", "credentials", ProfileFile.Type.CREDENTIALS);
    add(files, "AWS_CONFIG_FILE", "config", ProfileFile.Type.CONFIGURATION);
    profiles = files.build();
  }

  /** {@code httpClient} supplies the proxies and certificates. */
  static S3Client open(StorageAccount account, OkHttpClient httpClient) throws ToolException {
    try {
      return new S3Connection(account).client(httpClient);
    } catch (IllegalArgumentException | NullPointerException malformed) {
      throw new ToolException(
          "The storage settings or AWS profile files are wrong: "
              + ErrorMessages.describe(malformed),
          malformed);
    }
  }

  private S3Client client(OkHttpClient httpClient) throws ToolException {
    String region =
        first(
            account.region(),
            variable("AWS_REGION"),
            variable("AWS_DEFAULT_REGION"),
            property("region"),
            "us-east-1");
    String endpoint =
        first(
            account.endpoint(),
            variable("AWS_ENDPOINT_URL_S3"),
            variable("AWS_ENDPOINT_URL"),
            property("endpoint_url"));
    S3ClientBuilder builder =
        S3Client.builder()
            .credentialsProvider(credentials())
            .region(Region.of(region))
            .defaultsMode(DefaultsMode.STANDARD)
            .overrideConfiguration(
                all -> all.defaultProfileFile(profiles).defaultProfileName(profile))
            .httpClient(UrlConnectionHttpClient.create(uri -> connect(uri, httpClient)));
    if (endpoint.isEmpty()) {
      return builder.crossRegionAccessEnabled(true).build();
    }
    // Many other stores refuse the checksums and chunks that the SDK sends by default.
    return builder
        .endpointOverride(URI.create(endpoint))
        .forcePathStyle(true)
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
        .build();
  }

  private static HttpURLConnection connect(URI uri, OkHttpClient httpClient) {
    try {
      HttpURLConnection connection =
          (HttpURLConnection)
              uri.toURL().openConnection(httpClient.proxySelector().select(uri).get(0));
      if (connection instanceof HttpsURLConnection secure) {
        secure.setSSLSocketFactory(httpClient.sslSocketFactory());
      }
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      return connection;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private AwsCredentialsProvider credentials() throws ToolException {
    String id = variable("AWS_ACCESS_KEY_ID");
    String secret = variable("AWS_SECRET_ACCESS_KEY");
    String token = variable("AWS_SESSION_TOKEN");
    if (account.profile().isEmpty() && !id.isEmpty() && !secret.isEmpty()) {
      return StaticCredentialsProvider.create(
          token.isEmpty()
              ? AwsBasicCredentials.create(id, secret)
              : AwsSessionCredentials.create(id, secret, token));
    } else if (profiles.profile(profile).isEmpty()) {
      throw new ToolException(
          "There are no AWS credentials. The user must set AWS_ACCESS_KEY_ID and"
              + " AWS_SECRET_ACCESS_KEY, or add the profile '"
              + profile
              + "' to ~/.aws/credentials.");
    } else if (!first(property("role_arn"), property("sso_session"), property("sso_start_url"))
        .isEmpty()) {
      throw new ToolException(
          "The AWS profile '"
              + profile
              + "' uses a role or single sign-on. The user must name a profile whose"
              + " credential_process is `aws configure export-credentials --profile "
              + profile
              + "`.");
    }
    return ProfileCredentialsProvider.builder().profileFile(profiles).profileName(profile).build();
  }

  private void add(
      ProfileFile.Aggregator files, String variable, String name, ProfileFile.Type type) {
    Path file = account.home().resolve(first(variable(variable), ".aws/" + name));
    try {
      TextFile.read(file)
          .ifPresent(text -> files.addFile(ProfileFile.builder().content(text).type(type).build()));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private String variable(String name) {
    return account.environment().getOrDefault(name, "").strip();
  }

  private String property(String name) {
    return profiles.profile(profile).flatMap(found -> found.property(name)).orElse("");
  }

  private static String first(String... values) {
    return Arrays.stream(values).filter(value -> !value.isEmpty()).findFirst().orElse("");
  }
}
