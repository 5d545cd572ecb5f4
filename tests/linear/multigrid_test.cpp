// The stencil multigrid on the pressure equation of the real tray, with its fans, grilles and graded cells.
#include <gtest/gtest.h>

#include "solver/objects/placement/placement.hpp"
#include "solver/objects/registry.hpp"
#include "solver/run/system.hpp"

namespace rackflow {
namespace {

struct Tray {
    explicit Tray(double refine)
        : content(read_case(RACKFLOW_SOURCE_DIR "/cases/nvl72/tray.toml").content),
          grid(place_on_grid(content, refine)),
          sub(Communicator::world(), Partition::of(grid, Communicator::world().size()).value_or(Partition{})),
          system(content, grid, operating, sub, nullptr, clock),
          solver(grid, sub, "test_", system.model.barriers) {
        system.flow.start(0.95);
        for (int iteration = 0; iteration < 8; ++iteration) system.flow.iterate(system.energy.temperature);
        const Stencil& matrix = system.flow.pressure_solver().matrix();
        for (int axis = 0; axis < 3; ++axis) solver.matrix().lower[axis].copy_from(matrix.lower[axis]);
        solver.matrix().sink.copy_from(matrix.sink);
        solver.update();
    }

    /// The divergence of a rough field of face flows, as the momentum equation leaves behind.
    void fill_source(RealField& source) const {
        const auto flux = [&](const Cell& cell) {
            const auto [x, y, z] = sub.to_global(cell.at());
            const auto rough = static_cast<Real>((x * 7919 + y * 104729 + z * 1299709) % 101 + x);
            return where(system.model.flags[cell.c], flag::solved(0), rough * system.model.metrics.area(0, cell));
        };
        visit_cells(sub, sub.cells(),
                    [&](Cell cell) { source[cell.c] = flux(cell) - flux(system.model.beside(cell, 0, 1)); });
    }

    Case content;
    Placement grid;
    OperatingPoint operating;
    Subdomain sub;
    StageClock clock;
    System system;
    PoissonSolver solver;
};

TEST(Multigrid, NeedsAtMostTwentyStepsOnTheTraysOwnGrid) {
    Tray tray(1);
    tray.fill_source(tray.system.work.rhs);
    tray.solver.solve(tray.system.work, 1e-4);
    if (tray.sub.ranks().is_root()) std::cout << tray.solver.steps() << " steps\n";
    EXPECT_GT(tray.solver.steps(), 0);
    EXPECT_LE(tray.solver.steps(), 20);
}

TEST(Multigrid, RenewsLevelsThatWereKeptForMuchWeakerCouplings) {
    Tray tray(0.5);
    for (RealField& coupling : tray.solver.matrix().lower) {
        for (Index c = 0; c < coupling.size(); ++c) coupling[c] *= 3;
    }
    tray.solver.update(true);
    tray.fill_source(tray.system.work.rhs);
    tray.solver.solve(tray.system.work, 1e-3);
    EXPECT_FALSE(tray.solver.fell_back());
    EXPECT_LE(tray.solver.steps(), 25);
}

TEST(Multigrid, AgreesWithBoomerAmg) {
    Tray tray(0.5);
    const Subdomain& sub = tray.sub;
    RealField expected(sub.size());
    tray.fill_source(tray.system.work.rhs);
    PetscSolver oracle(sub, {"oracle_", "cg", "hypre"});
    oracle.update(tray.solver.matrix());
    oracle.solve(tray.system.work.rhs, expected, 1e-8);
    const RealField& found = tray.solver.solve(tray.system.work, 1e-6);
    const auto largest = [&](const auto& value) {
        return sub.ranks().max(max_over_cells(sub, sub.cells(), [&](Cell cell) { return std::abs(value(cell.c)); }));
    };
    EXPECT_FALSE(tray.solver.fell_back());
    EXPECT_LT(largest([&](Index c) { return found[c] - expected[c]; }),
              1e-4 * largest([&](Index c) { return expected[c]; }));
}

}  // namespace
}  // namespace rackflow
