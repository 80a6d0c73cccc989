import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CACHE, installOnce, isInstalled } from './cache.ts';
import { run } from './processes.ts';

export const KAFKA_VERSION = '4.1.1';
export const KAFKA_HOME = join(CACHE, `kafka-${KAFKA_VERSION}`);

// The published broker names no logger, and without one it dies without saying why.
const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>almanac</groupId>
  <artifactId>kafka-broker</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>${KAFKA_VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>1.7.36</version>
    </dependency>
  </dependencies>
</project>
`;
const COPY_JARS = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies';

/**
 * The path of `java` once Apache's broker is in the cache. Where it cannot be had, the path of
 * `kcat`, which holds librdkafka's mock cluster.
 */
export async function findKafka(
  which: (names: string[]) => string | undefined,
): Promise<string | undefined> {
  const [java, maven, kcat] = ['java', 'mvn', 'kcat'].map((name) => which([name]));
  if (!java || !(await isRecentEnough(java))) return kcat;
  try {
    if (maven) await installOnce(KAFKA_HOME, () => fetchJars(maven));
  } catch (error) {
    if (!kcat) throw error;
  }
  return isInstalled(KAFKA_HOME) ? java : kcat;
}

async function isRecentEnough(java: string): Promise<boolean> {
  const version = await run(java, ['--version']).catch(() => '');
  return Number(/\d+/.exec(version)?.[0]) >= 17;
}

async function fetchJars(maven: string): Promise<void> {
  await mkdir(KAFKA_HOME, { recursive: true });
  await writeFile(join(KAFKA_HOME, 'pom.xml'), POM);
  await run(maven, ['-B', '-q', COPY_JARS, '-DoutputDirectory=libs'], { cwd: KAFKA_HOME });
}
