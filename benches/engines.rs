//! Each engine at each vector level that this CPU has, on one thread.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use queens::{Counter, Engine, Simd};

fn bench_engine(criterion: &mut Criterion, engine: Engine, sizes: &[usize], levels: &[Simd]) {
    let mut group = criterion.benchmark_group(engine.to_string());
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    for &n in sizes {
        let solutions = queens::count(n).expect("the size is small");
        group.throughput(Throughput::Elements(solutions as u64));
        for &level in levels {
            let counter = Counter::new(n).engine(engine).simd(level).threads(1);
            // A count that differs from the published one is an error.
            group.bench_function(BenchmarkId::new(level.to_string(), n), |bencher| {
                bencher.iter(|| counter.run().expect("the count is right"))
            });
        }
    }
    group.finish();
}

fn main() {
    let criterion = Criterion::default().warm_up_time(Duration::from_secs(1)).measurement_time(Duration::from_secs(4));
    let mut criterion = criterion.configure_from_args();
    bench_engine(&mut criterion, Engine::Reference, &[10], &[Simd::Portable]);
    bench_engine(&mut criterion, Engine::Backtrack, &[13, 15], &Simd::available());
    bench_engine(&mut criterion, Engine::Join, &[15, 17], &Simd::available());
    criterion.final_summary();
}
